#pragma once

#include <cstddef>
#include <span>

#include "onnxmap/bytes.hpp"
#include "onnxmap/data_type.hpp"

// Between the floats of 16 bits or more, in `raw_data` layout. They round to nearest, ties to even.
namespace onnxmap::detail {

constexpr bool is_wide_float(DataType type) noexcept {
  return type == DataType::float16 || type == DataType::bfloat16 || type == DataType::float32 ||
         type == DataType::float64;
}

/// False if a finite number became infinite.
bool store_floats(std::span<const float> numbers, DataType type, std::byte* out) noexcept;
/// The same. The types must differ.
bool cast_floats(Bytes elements, DataType from, DataType to, std::byte* out) noexcept;

}  // namespace onnxmap::detail
