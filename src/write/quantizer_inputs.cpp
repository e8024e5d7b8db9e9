#include "write/quantizer_inputs.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "views/walk.hpp"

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

bool holds_a_quantizer(const FunctionView& function) {
  bool found = false;
  detail::for_each_within<NodeView>(
      function, [&](const NodeView& node) { found |= is_a_quantizer(node.op_type()); });
  return found;
}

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
