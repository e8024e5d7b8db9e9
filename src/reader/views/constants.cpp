#include "views/constants.hpp"

#include <algorithm>
#include <optional>

#include "views/plain_values.hpp"

namespace onnxmap {

AttributeView detail::constant_attribute(const NodeView& node, std::string_view name) noexcept {
  if (!is_constant(node) || node.output(0).empty()) return {};
  return node.find_attribute(name).value_or(AttributeView());
}

bool detail::is_plain_constant(const NodeView& node, const AttributeView& attribute) noexcept {
  constexpr std::string_view names[] = {"value_float", "value_floats", "value_int",
                                        "value_ints",  "value_string", "value_strings"};
  const std::string_view name = attribute.name();
  return name.starts_with("value_") && std::ranges::count(names, name) != 0 &&
         constant_attribute(node, name) == attribute &&
         plain_type_of(attribute) != DataType::undefined;
}

std::optional<TensorView> NodeView::find_constant_value() const noexcept {
  const AttributeView value = detail::constant_attribute(*this, "value");
  return value.has_t() ? std::optional(value.t()) : std::nullopt;
}

}  // namespace onnxmap
