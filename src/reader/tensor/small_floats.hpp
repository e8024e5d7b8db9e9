#pragma once

#include <cstddef>
#include <span>

#include "onnxmap/data_type.hpp"
#include "onnxmap/detail/api.hpp"

namespace onnxmap::detail {

/// Widens as many elements of a float type of 16 bits or fewer as `out` holds. Exact.
ONNXMAP_API void widen_floats(DataType type, const std::byte* in, std::span<float> out) noexcept;

/// The same for float16, without vector instructions.
ONNXMAP_API void widen_float16_portably(const std::byte* in, std::span<float> out) noexcept;

}  // namespace onnxmap::detail
