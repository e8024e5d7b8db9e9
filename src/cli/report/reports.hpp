#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "extract/tensor_filter.hpp"
#include "onnxmap/check.hpp"
#include "onnxmap/diff.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/nodes.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"
#include "overview/summary.hpp"
#include "print/output.hpp"
#include "report/payload_hashes.hpp"

// What the command prints. Each call fails if the output does, or if it meets damage; whatever it
// wrote before is then incomplete.
namespace onnxmap::report {

enum class Format : std::uint8_t { text, json };

/// Long lists are cut short.
void print_summary_text(const overview::Summary& summary, printing::Output& out);
void print_summary_json(const overview::Summary& summary, printing::Output& out);

struct NodeOptions {
  Format format = Format::text;
  NodeFilter filter{};
  /// The size of a larger attribute stands in for its text or list.
  std::optional<std::uint64_t> max_attribute_bytes{};
};

/// One line a node, in subgraphs, functions and training graphs too.
Result<void> print_nodes(const Model& model, std::ostream& out, const NodeOptions& options);

struct TensorOptions {
  Format format = Format::text;
  extraction::TensorFilter filter{};
  /// Adds the SHA-256 of each tensor's elements in `raw_data` layout.
  bool hash = false;
  bool statistics = false;
  /// One of `sort_keys`, or nothing for file order.
  std::string sort_key{};
  /// With `statistics`: told, after the listing, of each tensor that could not be read.
  std::function<void(const Error& reason)> on_unreadable{};
  /// Told of the bytes read. `total` equals `done` before any output.
  Progress progress{};
  /// For a stream whose payloads were hashed as they went by, and not kept.
  const PayloadHashes* streamed_hashes = nullptr;
  /// Lists parameters in place of what is stored.
  bool parameters = false;
};

/// One line a tensor. Opens data files only for hashes and statistics. `file` is what to call the
/// document's own.
Result<void> print_tensors(const Document& document, std::string_view file, std::ostream& out,
                           const TensorOptions& options);

struct FindingOptions {
  Format format = Format::text;
  CheckOptions check{};
  /// Adds the findings of `check_checksums`.
  bool checksums = false;
  /// Adds those of `check_finite`, which tells `progress`.
  bool finite = false;
  Progress progress{};
  /// If set, the report says that it is about this file, as one of several does.
  std::optional<std::string> file{};
};

struct FindingCounts {
  std::uint64_t errors = 0;
  std::uint64_t warnings = 0;
};

/// Every finding, however many, then their counts. Damage is a finding, and no failure. In JSON, so
/// is an error in opening, under its own code.
Result<FindingCounts> print_findings(const Result<Document>& document, std::ostream& out,
                                     const FindingOptions& options);

/// One line a difference. The text closes with the tensors that are furthest off.
Result<void> print_differences(std::span<const Difference> differences, std::ostream& out,
                               Format format);

}  // namespace onnxmap::report
