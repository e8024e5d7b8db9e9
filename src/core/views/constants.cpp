#include "views/constants.hpp"

#include <optional>

#include "views/plain_values.hpp"

namespace onnxmap {

AttributeView detail::constant_attribute(const NodeView& node, std::string_view name) noexcept {
  if (!is_constant(node) || node.output(0).empty()) return {};
  return node.find_attribute(name).value_or(AttributeView());
}

bool detail::is_plain_constant(const NodeView& node, const AttributeView& attribute) noexcept {
  return attribute.name().starts_with("value_") && is_constant(node) && !node.output(0).empty() &&
         plain_type_of(attribute) != DataType::undefined;
}

std::optional<TensorView> NodeView::find_constant_value() const noexcept {
  const AttributeView value = detail::constant_attribute(*this, "value");
  return value.has_t() ? std::optional(value.t()) : std::nullopt;
}

}  // namespace onnxmap
