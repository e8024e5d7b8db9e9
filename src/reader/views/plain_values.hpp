#pragma once

#include <cstdint>
#include <vector>

#include "onnxmap/attribute.hpp"
#include "onnxmap/data_type.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"

// An attribute's plain value is a number, a string, or a list of either. Here it becomes a tensor,
// so that whatever reads weights needs no second way.
namespace onnxmap::detail {

/// FLOAT, INT64 or STRING. UNDEFINED if the attribute has no plain value of its own.
ONNXMAP_API DataType plain_type_of(const AttributeView& attribute) noexcept;
/// A list's length, or nothing for a single value.
std::vector<std::int64_t> plain_dims_of(const AttributeView& attribute);

/// A tensor itself, or for an attribute a tensor with its plain value. That is copied once, is kept
/// with the attribute's document, and has the attribute's field path and offset. Absent for
/// anything else.
ONNXMAP_API Result<TensorView> tensor_of(const View& holder);
/// The attribute that `tensor_of` made this from. Absent for any other view.
ONNXMAP_API View attribute_behind(const View& tensor) noexcept;

}  // namespace onnxmap::detail
