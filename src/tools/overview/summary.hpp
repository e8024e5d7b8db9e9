#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/model.hpp"
#include "overview/file_tally.hpp"
#include "overview/node_walk.hpp"

namespace onnxmap::overview {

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

/// Takes a model's parts one at a time, in any order, and keeps no view.
class ONNXMAP_API SummaryBuilder final : public NodeSink {
 public:
  explicit SummaryBuilder(FileSizes sizes) noexcept : data_files_(sizes), engine_files_(sizes) {}

  /// The model's own fields and its graph's name. Nothing else of the graph is read.
  void set_header(const ModelView& model);
  void add_input(const ValueInfoView& input);
  void add_output(const ValueInfoView& output);
  /// Of the main graph, dense or sparse.
  void add_initializer_name(std::string_view name);
  /// Wherever it lives.
  void add_tensor(const TensorView& tensor);
  void add_node(const NodeView& node, std::string_view path) override;
  void add_function(const FunctionView& function, std::string_view path) override;

  std::size_t operator_count() const noexcept { return operators_.size(); }

  Summary finish(std::string file, std::uint64_t file_bytes) &&;

 private:
  Summary summary_;
  std::vector<std::string> initializer_names_;
  std::map<std::string, std::uint64_t> operators_;
  std::map<DataType, TensorTotals> types_;
  FileTally data_files_;
  FileTally engine_files_;
};

/// Reads no data file.
/// Fails if looking for one of its files did.
ONNXMAP_API Result<void> require_complete(const Summary& summary);
ONNXMAP_API Summary summarize(const Model& model, FileSizes sizes = FileSizes::leave_out);

}  // namespace onnxmap::overview
