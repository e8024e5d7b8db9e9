#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "onnxmap/attribute.hpp"
#include "onnxmap/data_type.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"

// An attribute's plain value is a number, a string, or a list of either. Here it becomes a tensor,
// so that whatever reads weights needs no second way.
namespace onnxmap::detail {

/// For each field that can hold a value: whether it does, and its type.
inline auto value_fields_of(const AttributeView& attribute) noexcept {
  using enum AttributeType;
  return std::to_array<std::pair<bool, AttributeType>>({
      {attribute.has_f(), float32},
      {attribute.has_i(), int64},
      {attribute.has_s(), string},
      {attribute.has_t(), tensor},
      {attribute.has_g(), graph},
      {attribute.has_sparse_tensor(), sparse_tensor},
      {attribute.has_tp(), type_proto},
      {!attribute.floats().empty(), floats},
      {!attribute.ints().empty(), ints},
      {!attribute.strings().empty(), strings},
      {!attribute.tensors().empty(), tensors},
      {!attribute.graphs().empty(), graphs},
      {!attribute.sparse_tensors().empty(), sparse_tensors},
      {!attribute.type_protos().empty(), type_protos},
  });
}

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
