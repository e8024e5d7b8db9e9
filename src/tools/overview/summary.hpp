#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/model.hpp"

namespace onnxmap::overview {

/// Sums over some tensors. They stop at the largest number instead of wrapping.
struct ONNXMAP_API TensorTotals {
  std::uint64_t tensors = 0;
  /// Quantized ones count unpacked, and tied ones once. Scales and constants do not count.
  std::uint64_t parameters = 0;
  std::uint64_t bytes = 0;

  TensorTotals& operator+=(const TensorTotals& more);
};

/// A file that a model refers to.
struct FileSummary {
  std::string location;  ///< As it is first spelled.
  /// Bytes that tensors share count once for each of them here, and only once in `used_bytes`.
  TensorTotals totals{};
  std::uint64_t used_bytes = 0;
  /// Nothing if it was not looked for, or not found.
  std::optional<std::uint64_t> file_bytes{};
  /// Set if looking for it failed, so that nothing is known.
  std::optional<Error> failure{};
};

enum class FileSizes : std::uint8_t { leave_out, look_up };

struct ValueSummary {
  std::string name;
  std::string type;
};

/// A model at a glance. Nothing is escaped yet.
struct Summary {
  std::string file;
  std::uint64_t file_bytes = 0;

  std::int64_t ir_version = 0;
  std::string producer_name;
  std::string producer_version;
  std::string domain;
  std::int64_t model_version = 0;
  std::string doc_string;
  std::string graph_name;
  std::vector<std::pair<std::string, std::int64_t>> opsets;
  std::vector<std::pair<std::string, std::string>> metadata;

  /// Those that a caller must feed.
  std::vector<ValueSummary> inputs;
  std::uint64_t initialized_inputs = 0;
  std::vector<ValueSummary> outputs;

  std::uint64_t nodes = 0;
  std::uint64_t main_graph_nodes = 0;
  std::uint64_t functions = 0;
  /// The most frequent first.
  std::vector<std::pair<std::string, std::uint64_t>> operators;

  TensorTotals total;
  /// Tensors whose shape gives no size, or whose `external_data` makes no sense.
  std::uint64_t bad_tensors = 0;
  /// The largest first.
  std::vector<std::pair<DataType, TensorTotals>> types;
  std::vector<FileSummary> data_files;

  /// Constants that hold a list of numbers, which is no tensor and so in none of those totals.
  std::uint64_t constant_lists = 0;
  std::uint64_t constant_list_elements = 0;
  /// The compiled engines that nodes load.
  std::vector<FileSummary> engine_files;
};

/// Fails if looking for one of its files did.
ONNXMAP_API Result<void> require_complete(const Summary& summary);
/// Reads no data file.
ONNXMAP_API Summary summarize(const Model& model, FileSizes sizes = FileSizes::leave_out);

}  // namespace onnxmap::overview
