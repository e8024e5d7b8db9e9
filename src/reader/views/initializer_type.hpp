#pragma once

#include <cstdint>
#include <optional>

#include "onnxmap/list.hpp"
#include "onnxmap/tensor.hpp"
#include "onnxmap/type.hpp"

namespace onnxmap::detail {

/// The type of a tensor with those elements and that shape. It is made once, and kept with the
/// tensor's document. Nothing if memory ran out.
std::optional<TypeView> type_of(const TensorView& elements,
                                const List<std::int64_t>& dims) noexcept;

}  // namespace onnxmap::detail
