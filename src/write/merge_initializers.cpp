#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "base/try.hpp"
#include "onnxmap/model.hpp"
#include "views/walk.hpp"
#include "wire/encode.hpp"
#include "write/changes.hpp"
#include "write/equal_tensors.hpp"
#include "write/storage.hpp"

namespace onnxmap::write {

namespace {

using Names = std::set<std::string_view>;
using Renames = std::map<std::string_view, std::string_view>;

/// Runtimes add such operators in domains of their own, and name them as ONNX does: like
/// DequantizeLinear, QLinearConv, QGemm, MatMulInteger, MatMulNBits, MatMulBnb4 and MatMulFpQ4.
bool is_a_quantizer(std::string_view op) noexcept {
  constexpr std::array marks{"Quant", "quant", "Integer", "NBits", "Bnb", "Q4"};
  const bool has_prefix = op.size() > 1 && op[0] == 'Q' && 'A' <= op[1] && op[1] <= 'Z';
  return has_prefix || std::ranges::any_of(marks, [&](const char* mark) {
           return op.find(mark) != std::string_view::npos;
         });
}

bool holds_a_quantizer(const FunctionView& function) {
  bool found = false;
  detail::for_each_within<NodeView>(
      function, [&](const NodeView& node) { found |= is_a_quantizer(node.op_type()); });
  return found;
}

/// The constants of the main graph and its subgraphs that reach a quantizing operator, as they are
/// or through other constants. ONNX Runtime fuses such an operator only if it has them to itself.
class QuantizerInputs {
 public:
  explicit QuantizerInputs(const Model& model) {
    // Functions call one another, so any of them may lead to the one that quantizes.
    if (std::ranges::any_of(model.functions(), holds_a_quantizer)) {
      for (const FunctionView function : model.functions()) functions_.insert(function.name());
    }
    const auto stops = detail::set_of(MessageType::graph, MessageType::node);
    for (detail::Walk walk(model.graph(), stops); walk.next();) {
      if (const auto graph = walk.message().as<GraphView>()) {
        for (const TensorView tensor : graph->initializer()) constants_.insert(tensor.name());
      }
      if (const auto node = walk.message().as<NodeView>()) add(*node);
    }
  }

  Names trace_back() && {
    Names reached;
    while (!pending_.empty()) {
      const std::string_view name = pending_.back();
      pending_.pop_back();
      if (!constants_.contains(name) || !reached.insert(name).second) continue;
      for (auto [each, end] = makers_.equal_range(name); each != end; ++each) {
        for (const std::string_view input : inputs_[each->second]) pending_.push_back(input);
        inputs_[each->second].clear();
      }
    }
    return reached;
  }

 private:
  void add(const NodeView& node) {
    const std::vector<std::string_view> inputs(node.input().begin(), node.input().end());
    if (is_a_quantizer(node.op_type()) || functions_.contains(node.op_type())) {
      pending_.insert(pending_.end(), inputs.begin(), inputs.end());
    }
    const auto is_constant = [&](auto name) { return name.empty() || constants_.contains(name); };
    if (!std::ranges::all_of(inputs, is_constant)) return;
    for (const std::string_view output : node.output()) {
      if (output.empty()) continue;
      constants_.insert(output);
      makers_.emplace(output, inputs_.size());
    }
    inputs_.push_back(inputs);
  }

  Names functions_;
  Names constants_;
  /// The inputs of each node that reads only constants, and which of those nodes make a name.
  std::vector<std::vector<std::string_view>> inputs_;
  std::multimap<std::string_view, std::size_t> makers_;
  std::vector<std::string_view> pending_;
};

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
  Names pinned = QuantizerInputs(model).trace_back();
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
