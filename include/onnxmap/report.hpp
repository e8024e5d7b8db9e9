#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"

// What the command prints, from the target onnxmap::report. Each call fails if the stream does, or
// if it meets damage; whatever it wrote before is then incomplete.
namespace onnxmap {

enum class ReportFormat : std::uint8_t { text, json };

struct ReportOptions {
  ReportFormat format = ReportFormat::text;
};

struct TensorReportOptions {
  ReportFormat format = ReportFormat::text;
  /// Chooses tensors by the name that the graph knows them by. By default, all.
  std::function<bool(std::string_view name)> select{};
  /// Adds the SHA-256 of each tensor's elements in `raw_data` layout.
  bool hash = false;
  /// First holds every data file that has a `checksum` entry to it, whatever `select` says.
  bool verify_checksums = false;
  /// Told of the bytes read. `total` is zero while unknown, and equals `done` before any output.
  Progress progress{};
};

struct DumpOptions {
  ReportFormat format = ReportFormat::text;
  /// Includes the payloads that lie in the document. External data stays a reference.
  bool data = false;
};

/// Versions, inputs and outputs, operator counts, tensors by type, and data files. Opens none.
ONNXMAP_API Result<void> print_summary(const Model& model, std::ostream& out,
                                       const ReportOptions& options = {});

/// One line a node, in subgraphs, functions and training graphs too.
ONNXMAP_API Result<void> print_nodes(const Model& model, std::ostream& out,
                                     const ReportOptions& options = {});

/// One line a tensor, in file order. Opens data files only to hash or verify them.
ONNXMAP_API Result<void> print_tensors(const Document& document, std::ostream& out,
                                       const TensorReportOptions& options = {});

/// Protobuf's own text or JSON form, written as it goes.
ONNXMAP_API Result<void> dump(const Document& document, std::ostream& out,
                              const DumpOptions& options = {});

}  // namespace onnxmap
