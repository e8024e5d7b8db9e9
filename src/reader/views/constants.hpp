#pragma once

#include <optional>
#include <string_view>

#include "onnxmap/node.hpp"
#include "schema/domains.hpp"
#include "views/walk.hpp"

// Where a Constant node has its value.
namespace onnxmap::detail {

inline bool is_constant(const NodeView& node) noexcept {
  return node.op_type() == "Constant" && schema::custom_domain(node.domain()).empty();
}

/// The node's output, if the walk stands at a Constant's value: a tensor, the values of a sparse
/// one, or an attribute that has it in no tensor, as `value_floats` and `value_int` do.
std::optional<std::string_view> constant_output(const Walk& walk) noexcept;

}  // namespace onnxmap::detail
