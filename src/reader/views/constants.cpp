#include "views/constants.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "views/plain_values.hpp"

namespace onnxmap {

namespace {

/// Absent unless the node is a Constant that has an output.
AttributeView constant_attribute(const NodeView& node, std::string_view name) noexcept {
  if (!detail::is_constant(node) || node.output(0).empty()) return {};
  return node.find_attribute(name).value_or(AttributeView());
}

bool is_plain_constant(const NodeView& node, const AttributeView& attribute) noexcept {
  constexpr std::string_view names[] = {"value_float", "value_floats", "value_int",
                                        "value_ints",  "value_string", "value_strings"};
  const std::string_view name = attribute.name();
  return std::ranges::count(names, name) != 0 && constant_attribute(node, name) == attribute &&
         detail::plain_type_of(attribute) != DataType::undefined;
}

}  // namespace

std::optional<std::string_view> detail::constant_output(const Walk& walk) noexcept {
  const std::span<const Walk::Level> levels = walk.levels();
  const std::optional<AttributeView> attribute = walk.message().as<AttributeView>();
  // Few attributes get past this, and a walk meets them all.
  if (attribute && !attribute->name().starts_with("value_")) return std::nullopt;
  const bool is_sparse = levels.size() > 1 && levels[levels.size() - 2].view.message_type() ==
                                                  MessageType::sparse_tensor;
  const std::size_t up = attribute ? 1 : is_sparse ? 3 : 2;
  if (levels.size() <= up) return std::nullopt;
  const std::optional<NodeView> node = levels[levels.size() - 1 - up].view.as<NodeView>();
  if (!node) return std::nullopt;

  const View& here = walk.message();
  const bool is_value =
      attribute   ? is_plain_constant(*node, *attribute)
      : is_sparse ? constant_attribute(*node, "sparse_value").sparse_tensor().values() == here
                  : constant_attribute(*node, "value").t() == here;
  return is_value ? std::optional(node->output(0)) : std::nullopt;
}

std::optional<TensorView> NodeView::find_constant_value() const noexcept {
  const AttributeView value = constant_attribute(*this, "value");
  return value.has_t() ? std::optional(value.t()) : std::nullopt;
}

}  // namespace onnxmap
