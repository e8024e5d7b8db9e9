#include "overview/summary.hpp"

#include <algorithm>
#include <map>

#include "platform/path.hpp"
#include "print/wording.hpp"
#include "schema/domains.hpp"
#include "views/walk.hpp"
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

void add_header(Summary& summary, const Model& model) {
  summary.file = platform::path_text(model.path().filename());
  summary.file_bytes = model.size();
  summary.ir_version = model.ir_version();
  summary.producer_name = model.producer_name();
  summary.producer_version = model.producer_version();
  summary.domain = model.domain();
  summary.model_version = model.model_version();
  summary.doc_string = model.doc_string();
  summary.graph_name = model.graph().name();
  for (const OperatorSetIdView opset : model.opset_import()) {
    summary.opsets.emplace_back(schema::named_domain(opset.domain()), opset.version());
  }
  for (const StringStringEntryView entry : model.metadata_props()) {
    summary.metadata.emplace_back(entry.key(), entry.value());
  }
}

void add_values(Summary& summary, const GraphView& graph) {
  for (const ValueInfoView input : graph.input()) {
    if (graph.find_initializer(input.name()) || graph.find_sparse_initializer(input.name())) {
      ++summary.initialized_inputs;
    } else {
      summary.inputs.push_back(summarize_value(input));
    }
  }
  for (const ValueInfoView output : graph.output()) {
    summary.outputs.push_back(summarize_value(output));
  }
}

void add_tensors(Summary& summary, const Model& model, FileTally data_files) {
  std::map<DataType, TensorTotals> types;
  detail::for_each_within<TensorView>(model.view(), [&](const TensorView& tensor) {
    const Result<std::uint64_t> elements = tensor.element_count();
    const Result<std::uint64_t> bytes =
        bit_width(tensor.data_type()) != 0 ? tensor.byte_size() : Result<std::uint64_t>(0);
    const TensorTotals one{1, elements.value_or(0), bytes.value_or(0)};
    summary.total += one;
    types[tensor.data_type()] += one;

    bool sound = elements && bytes;
    if (tensor.storage() == Storage::external) {
      const Result<ExternalData> data = tensor.external();
      if (data) data_files.add_data(tensor, *data, one.elements);
      sound = sound && data;
    }
    if (!sound) ++summary.bad_tensors;
  });
  summary.types = heaviest_first(types);
  summary.data_files = std::move(data_files).finish();
}

void add_nodes(Summary& summary, const Model& model, FileTally engine_files) {
  std::map<std::string, std::uint64_t> operators;
  detail::for_each_within<NodeView>(model.view(), [&](const NodeView& node) {
    ++summary.nodes;
    ++operators[operator_text(node.domain(), node.op_type())];
    if (const std::uint64_t size = detail::constant_list_size(node); size != 0) {
      ++summary.constant_lists;
      summary.constant_list_elements += size;
    }
    if (const auto engine = detail::engine_file_of(node)) engine_files.add_file(node, *engine);
  });
  summary.main_graph_nodes = model.graph().node_size();
  summary.functions = model.functions_size();
  summary.operators = heaviest_first(operators);
  summary.engine_files = std::move(engine_files).finish();
}

}  // namespace

Result<void> require_complete(const Summary& summary) {
  for (const auto* files : {&summary.data_files, &summary.engine_files}) {
    for (const FileSummary& file : *files) {
      if (file.failure) return *file.failure;
    }
  }
  return {};
}

Summary summarize(const Model& model, FileSizes sizes) {
  Summary summary;
  add_header(summary, model);
  add_values(summary, model.graph());
  add_tensors(summary, model, FileTally(sizes));
  add_nodes(summary, model, FileTally(sizes));
  return summary;
}

}  // namespace onnxmap::overview
