#include "overview/summary.hpp"

#include <algorithm>

#include "platform/path.hpp"
#include "print/wording.hpp"
#include "schema/domains.hpp"
#include "weights/outside_tensors.hpp"

namespace onnxmap::overview {

using namespace printing;

namespace {

std::uint64_t weight_of(std::uint64_t count) { return count; }
std::uint64_t weight_of(const TensorTotals& totals) { return totals.bytes; }

/// Equal ones go by key.
template <class Key, class Value>
std::vector<std::pair<Key, Value>> heaviest_first(const std::map<Key, Value>& tally) {
  std::vector<std::pair<Key, Value>> entries(tally.begin(), tally.end());
  std::ranges::sort(entries, [](const auto& a, const auto& b) {
    if (weight_of(a.second) == weight_of(b.second)) return a.first < b.first;
    return weight_of(a.second) > weight_of(b.second);
  });
  return entries;
}

ValueSummary summarize_value(const ValueInfoView& value) {
  return {std::string(value.name()), type_text(value.type())};
}

}  // namespace

void SummaryBuilder::set_header(const ModelView& model) {
  summary_.ir_version = model.ir_version();
  summary_.producer_name = model.producer_name();
  summary_.producer_version = model.producer_version();
  summary_.domain = model.domain();
  summary_.model_version = model.model_version();
  summary_.doc_string = model.doc_string();
  summary_.graph_name = model.graph().name();
  for (const OperatorSetIdView opset : model.opset_import()) {
    summary_.opsets.emplace_back(schema::named_domain(opset.domain()), opset.version());
  }
  for (const StringStringEntryView entry : model.metadata_props()) {
    summary_.metadata.emplace_back(entry.key(), entry.value());
  }
}

void SummaryBuilder::add_input(const ValueInfoView& input) {
  summary_.inputs.push_back(summarize_value(input));
}

void SummaryBuilder::add_output(const ValueInfoView& output) {
  summary_.outputs.push_back(summarize_value(output));
}

void SummaryBuilder::add_initializer_name(std::string_view name) {
  initializer_names_.emplace_back(name);
}

void SummaryBuilder::add_tensor(const TensorView& tensor) {
  const Result<std::uint64_t> elements = tensor.element_count();
  const Result<std::uint64_t> bytes =
      bit_width(tensor.data_type()) != 0 ? tensor.byte_size() : Result<std::uint64_t>(0);
  const TensorTotals one{1, elements.value_or(0), bytes.value_or(0)};
  summary_.total += one;
  types_[tensor.data_type()] += one;

  bool sound = elements && bytes;
  if (tensor.storage() == Storage::external) {
    const Result<ExternalData> data = tensor.external();
    if (data) data_files_.add_data(tensor, *data, one.elements);
    sound = sound && data;
  }
  if (!sound) ++summary_.bad_tensors;
}

void SummaryBuilder::add_node(const NodeView& node, std::string_view path) {
  ++summary_.nodes;
  if (path.substr(0, path.rfind('.')) == "graph") ++summary_.main_graph_nodes;
  ++operators_[operator_text(node.domain(), node.op_type())];
  if (const std::uint64_t size = detail::constant_list_size(node); size != 0) {
    ++summary_.constant_lists;
    summary_.constant_list_elements += size;
  }
  if (const auto engine = detail::engine_file_of(node)) engine_files_.add_file(node, *engine);
}

void SummaryBuilder::add_function(const FunctionView& /*function*/, std::string_view /*path*/) {
  ++summary_.functions;
}

Summary SummaryBuilder::finish(std::string file, std::uint64_t file_bytes) && {
  summary_.file = std::move(file);
  summary_.file_bytes = file_bytes;
  std::ranges::sort(initializer_names_);
  summary_.initialized_inputs = std::erase_if(summary_.inputs, [this](const ValueSummary& input) {
    return std::ranges::binary_search(initializer_names_, input.name);
  });
  summary_.operators = heaviest_first(operators_);
  summary_.types = heaviest_first(types_);
  summary_.data_files = std::move(data_files_).finish();
  summary_.engine_files = std::move(engine_files_).finish();
  return std::move(summary_);
}

Result<void> require_complete(const Summary& summary) {
  for (const auto* files : {&summary.data_files, &summary.engine_files}) {
    for (const FileSummary& file : *files) {
      if (file.failure) return *file.failure;
    }
  }
  return {};
}

Summary summarize(const Model& model, FileSizes sizes) {
  SummaryBuilder builder(sizes);
  const GraphView graph = model.graph();
  builder.set_header(model.view());
  for (const ValueInfoView input : graph.input()) builder.add_input(input);
  for (const ValueInfoView output : graph.output()) builder.add_output(output);
  for (const TensorView dense : graph.initializer()) builder.add_initializer_name(dense.name());
  for (const SparseTensorView sparse : graph.sparse_initializer()) {
    builder.add_initializer_name(sparse.values().name());
  }
  for (const FoundTensor& found : model.all_tensors()) builder.add_tensor(found.tensor);
  walk_nodes(model.view(), builder);
  return std::move(builder).finish(platform::path_text(model.path().filename()), model.size());
}

}  // namespace onnxmap::overview
