#pragma once

#include <string_view>

#include "onnxmap/attribute.hpp"
#include "onnxmap/node.hpp"
#include "schema/domains.hpp"

// Where a Constant node has its value.
namespace onnxmap::detail {

inline bool is_constant(const NodeView& node) noexcept {
  return node.op_type() == "Constant" && schema::custom_domain(node.domain()).empty();
}

/// Absent unless the node is a Constant that has an output.
AttributeView constant_attribute(const NodeView& node, std::string_view name) noexcept;

/// Whether the node is such a Constant, and this attribute of it has the value in no tensor, as
/// `value_floats` and `value_int` do.
bool is_plain_constant(const NodeView& node, const AttributeView& attribute) noexcept;

}  // namespace onnxmap::detail
