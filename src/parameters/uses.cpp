#include "parameters/uses.hpp"

#include <algorithm>
#include <initializer_list>

#include "schema/domains.hpp"
#include "views/walk.hpp"

namespace onnxmap::detail {

namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

/// To the node's first output, if that is its first input passed on.
std::optional<Route> passed_on(Route route, const NodeView& node) {
  const std::string_view op = operator_of(node);
  if (op == "Identity") {
    if (route.is_direct()) route.name = node.output(0);
  } else if (is_one_of(op, {"Cast", "QuantizeLinear", "DequantizeLinear"})) {
    route.is_converted = true;
  } else if (op == "Gather" && route.keeps_the_shape()) {
    route.gather = node;
  } else if (is_one_of(op, {"Transpose", "Reshape", "Squeeze", "Unsqueeze", "Flatten", "Slice",
                            "Expand", "Gather"})) {
    // ONNX Runtime stores some matrices transposed, and undoes that after dequantizing them.
    route.is_moved |= !node.output(0).ends_with("_DQ_Q4_output_transposed");
  } else {
    return std::nullopt;
  }
  return route;
}

}  // namespace

Uses::Uses(const GraphView& graph, const Weights& weights) : uses_(weights.size()) {
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const Weight& weight = weights[i];
    // The many constants that hold shapes and indices are never renamed or quantized.
    const bool is_followed = weight.type != DataType::int64 && bit_width(weight.type) != 0;
    if (is_followed && weight.is_for_inference && weight.path.empty() && !weight.has_namesake) {
      values_.emplace(weight.known_as, Known{{i, weight.known_as}});
    }
  }
  if (values_.empty()) return;
  for (Walk walk(graph, set_of(MessageType::node)); walk.next();) {
    const auto levels = walk.levels();
    visit(walk.message().as<NodeView>().value_or(NodeView()), levels.end()[-2].view,
          levels.size() > 2);
  }
}

void Uses::visit(const NodeView& node, const View& graph, bool is_nested) {
  std::optional<Route> onward;
  std::size_t position = 0;
  for (const std::string_view input : node.input()) {
    const auto known = values_.find(input);
    if (known != values_.end() && known->second.is_current) {
      const Route& route = known->second.route;
      uses_[route.weight].push_back({route, node, graph, position});
      if (position == 0) onward = passed_on(route, node);
    }
    ++position;
  }
  if (onward && !node.output(0).empty()) {
    const auto [known, is_new] = values_.try_emplace(node.output(0), Known{*onward});
    if (!is_new) known->second = {*onward, true, false};
  } else if (is_nested && node.op_type() != "Constant") {
    for (const std::string_view output : node.output()) {
      const auto known = values_.find(output);
      if (known != values_.end()) known->second.is_current = known->second.is_unique = false;
    }
  }
}

const Route* Uses::route_to(std::string_view value) const {
  const auto known = values_.find(value);
  return known != values_.end() && known->second.is_unique ? &known->second.route : nullptr;
}

std::string_view operator_of(const NodeView& node) noexcept {
  const std::string_view domain = schema::custom_domain(node.domain());
  return domain.empty() || domain == "com.microsoft" ? node.op_type() : "";
}

std::int64_t integer_attribute(const NodeView& node, std::string_view name, std::int64_t fallback) {
  const std::optional<AttributeView> found = node.find_attribute(name);
  return found ? found->i() : fallback;
}

bool is_right_matrix(const Use& use) {
  if (!use.keeps_the_shape()) return false;
  const NodeView node = use.node();
  const std::string_view op = operator_of(node);
  if (op == "Gemm" || op == "QGemm") {
    return use.input == (op == "Gemm" ? 1 : 3) && integer_attribute(node, "transB", 0) == 0;
  }
  if (op == "QLinearMatMul") return use.input == 3;
  return use.input == 1 && is_one_of(op, {"MatMul", "MatMulInteger", "MatMulNBits", "MatMulBnb4",
                                          "DynamicQuantizeMatMul", "MatMulIntegerToFloat"});
}

}  // namespace onnxmap::detail
