#pragma once

#include <cstdint>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/cpp20.hpp"

namespace onnxmap {

/// `TensorProto.DataType`. It keeps any number that a file holds, known or not.
enum class DataType : std::int32_t {
  undefined = 0,
  float32 = 1,
  uint8 = 2,
  int8 = 3,
  uint16 = 4,
  int16 = 5,
  int32 = 6,
  int64 = 7,
  string = 8,
  boolean = 9,
  float16 = 10,
  float64 = 11,
  uint32 = 12,
  uint64 = 13,
  complex64 = 14,
  complex128 = 15,
  bfloat16 = 16,
  float8e4m3fn = 17,
  float8e4m3fnuz = 18,
  float8e5m2 = 19,
  float8e5m2fnuz = 20,
  uint4 = 21,
  int4 = 22,
  float4e2m1 = 23,
  float8e8m0 = 24,
  uint2 = 25,
  int2 = 26,
  float6e2m3 = 27,
  float6e3m2 = 28,
};

/// ONNX's name for the type, such as "FLOAT16". Empty for a number that this release does not know.
ONNXMAP_API std::string_view name_of(DataType type) noexcept;

/// Bits per element in `raw_data`. Zero for strings and for undefined or unknown types.
ONNXMAP_API unsigned bit_width(DataType type) noexcept;

}  // namespace onnxmap
