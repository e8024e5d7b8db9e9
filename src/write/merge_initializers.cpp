#include <map>
#include <set>
#include <string_view>
#include <unordered_set>

#include "base/try.hpp"
#include "views/walk.hpp"
#include "wire/encode.hpp"
#include "write/changes.hpp"
#include "write/equal_tensors.hpp"
#include "write/quantizer_inputs.hpp"
#include "write/storage.hpp"

namespace onnxmap::write {

namespace {

using Names = std::set<std::string_view>;
using Renames = std::map<std::string_view, std::string_view>;

/// Adds the names that are used as anything but a node's input, a `value_info` or an initializer.
void add_pinned_names(const GraphView& graph, Names& pinned) {
  for (const ValueInfoView input : graph.input()) pinned.insert(input.name());
  for (const ValueInfoView output : graph.output()) pinned.insert(output.name());
  for (const SparseTensorView sparse : graph.sparse_initializer()) {
    pinned.insert(sparse.values().name());
  }
  for (const TensorAnnotationView annotation : graph.quantization_annotation()) {
    pinned.insert(annotation.tensor_name());
    for (const auto entry : annotation.quant_parameter_tensor_names()) pinned.insert(entry.value());
  }
  for (const NodeView node : graph.node()) {
    for (const std::string_view output : node.output()) pinned.insert(output);
    for (const NodeDeviceConfigurationView configuration : node.device_configurations()) {
      for (const auto spec : configuration.sharding_spec()) pinned.insert(spec.tensor_name());
    }
  }
}

std::unordered_set<View> mergeable_initializers(const Model& model) {
  const GraphView graph = model.graph();
  Names pinned = constants_of_quantizers(model);
  pinned.insert("");
  detail::for_each_within<GraphView>(graph, [&](const GraphView& each) {
    add_pinned_names(each, pinned);
    if (each == graph) return;
    // A subgraph's own could hide the name that replaces another.
    for (const TensorView tensor : each.initializer()) pinned.insert(tensor.name());
  });
  Names seen;
  for (const TensorView tensor : graph.initializer()) {
    if (!seen.insert(tensor.name()).second || tensor.has_segment()) pinned.insert(tensor.name());
  }
  std::unordered_set<View> mergeable;
  for (const TensorView tensor : graph.initializer()) {
    if (!pinned.contains(tensor.name())) mergeable.insert(tensor);
  }
  return mergeable;
}

void rename_reads(const GraphView& graph, const Renames& renames, Edits& edits) {
  const FieldSpec& inputs = field_named(MessageType::node, "input");
  for (const ValueInfoView info : graph.value_info()) {
    if (renames.contains(info.name())) edits.drop(info);
  }
  for (const NodeView node : graph.node()) {
    std::uint64_t index = 0;
    for (const std::string_view input : node.input()) {
      if (const auto renamed = renames.find(input); renamed != renames.end()) {
        edits.element(node, inputs, index).replacement =
            wire::encode_delimited(inputs.number, renamed->second);
      }
      ++index;
    }
  }
}

}  // namespace

Result<void> merge_equal_initializers(const Model& model, std::vector<Placement>& placements,
                                      Edits& edits) {
  // Training makes equal weights differ.
  if (!model.training_info().empty()) return {};
  const std::unordered_set<View> mergeable = mergeable_initializers(model);
  std::unordered_set<View> dropped;
  Renames renames;
  EqualTensors equals;
  for (const Placement& placement : placements) {
    if (!placement.readable || !mergeable.contains(placement.tensor)) continue;
    ONNXMAP_TRY_SET(const Placement* first, equals.first_like(placement));
    if (first == &placement) continue;
    renames[as_tensor(placement.tensor).name()] = as_tensor(first->tensor).name();
    edits.drop(placement.tensor);
    dropped.insert(placement.tensor);
  }
  detail::for_each_within<GraphView>(
      model.graph(), [&](const GraphView& graph) { rename_reads(graph, renames, edits); });
  std::erase_if(placements, [&](const Placement& each) { return dropped.contains(each.tensor); });
  return {};
}

}  // namespace onnxmap::write
