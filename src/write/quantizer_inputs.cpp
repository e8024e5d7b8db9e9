#include "write/quantizer_inputs.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "views/subgraphs.hpp"

namespace onnxmap::write {

namespace {

/// Runtimes add such operators in domains of their own, and name them as ONNX does: like
/// DequantizeLinear, QLinearConv, QGemm, MatMulInteger, MatMulNBits, MatMulBnb4 and MatMulFpQ4.
bool is_a_quantizer(std::string_view op) noexcept {
  constexpr std::array marks{"Quant", "quant", "Integer", "NBits", "Bnb", "Q4"};
  const bool has_prefix = op.size() > 1 && op[0] == 'Q' && 'A' <= op[1] && op[1] <= 'Z';
  return has_prefix || std::ranges::any_of(marks, [&](const char* mark) {
           return op.find(mark) != std::string_view::npos;
         });
}

bool holds_a_quantizer(const List<NodeView>& nodes) {
  bool found = false;
  for (const NodeView node : nodes) {
    found |= is_a_quantizer(node.op_type());
    detail::for_each_subgraph(
        node, [&](const GraphView& inner) { found |= holds_a_quantizer(inner.node()); });
  }
  return found;
}

class QuantizerInputs {
 public:
  explicit QuantizerInputs(const Model& model) {
    // Functions call one another, so any of them may lead to the one that quantizes.
    const auto quantizes = [](const FunctionView& each) { return holds_a_quantizer(each.node()); };
    if (std::ranges::any_of(model.functions(), quantizes)) {
      for (const FunctionView function : model.functions()) functions_.insert(function.name());
    }
    visit(model.graph());
  }

  std::set<std::string_view> trace_back() && {
    std::set<std::string_view> reached;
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
  void visit(const GraphView& graph) {
    for (const TensorView tensor : graph.initializer()) constants_.insert(tensor.name());
    for (const NodeView node : graph.node()) {
      const std::vector<std::string_view> inputs(node.input().begin(), node.input().end());
      if (is_a_quantizer(node.op_type()) || functions_.contains(node.op_type())) {
        pending_.insert(pending_.end(), inputs.begin(), inputs.end());
      }
      const auto is_constant = [&](auto name) { return name.empty() || constants_.contains(name); };
      if (std::ranges::all_of(inputs, is_constant)) {
        for (const std::string_view output : node.output()) {
          if (output.empty()) continue;
          constants_.insert(output);
          makers_.emplace(output, inputs_.size());
        }
        inputs_.push_back(inputs);
      }
      detail::for_each_subgraph(node, [&](const GraphView& inner) { visit(inner); });
    }
  }

  std::set<std::string_view> functions_;
  std::set<std::string_view> constants_;
  /// The inputs of each node that reads only constants, and which of those nodes make a name.
  std::vector<std::vector<std::string_view>> inputs_;
  std::multimap<std::string_view, std::size_t> makers_;
  std::vector<std::string_view> pending_;
};

}  // namespace

std::set<std::string_view> constants_of_quantizers(const Model& model) {
  return QuantizerInputs(model).trace_back();
}

}  // namespace onnxmap::write
