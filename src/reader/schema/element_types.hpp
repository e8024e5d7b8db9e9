#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "onnxmap/data_type.hpp"

// ONNX's element types.
namespace onnxmap::schema {

enum class ElementKind : std::uint8_t {
  floating,
  complex,
  signed_int,
  unsigned_int,
  boolean,
  text
};

struct ElementSpec {
  DataType type;
  std::string_view name;
  ElementKind kind;
  unsigned bits;
  std::string_view typed_field;  ///< The tensor's list that holds it when `raw_data` does not.
  unsigned entry_bits;           ///< How much of `raw_data` one entry of that list stands for.
  std::int64_t first_ir_version = 1;
};

/// In the order of `DataType`, from 1.
inline constexpr auto element_types = [] {
  using enum ElementKind;
  using D = DataType;
  return std::to_array<ElementSpec>({
      {D::float32, "FLOAT", floating, 32, "float_data", 32},
      {D::uint8, "UINT8", unsigned_int, 8, "int32_data", 8},
      {D::int8, "INT8", signed_int, 8, "int32_data", 8},
      {D::uint16, "UINT16", unsigned_int, 16, "int32_data", 16},
      {D::int16, "INT16", signed_int, 16, "int32_data", 16},
      {D::int32, "INT32", signed_int, 32, "int32_data", 32},
      {D::int64, "INT64", signed_int, 64, "int64_data", 64},
      {D::string, "STRING", text, 0, "string_data", 0},
      {D::boolean, "BOOL", boolean, 8, "int32_data", 8},
      {D::float16, "FLOAT16", floating, 16, "int32_data", 16},
      {D::float64, "DOUBLE", floating, 64, "double_data", 64},
      {D::uint32, "UINT32", unsigned_int, 32, "uint64_data", 32},
      {D::uint64, "UINT64", unsigned_int, 64, "uint64_data", 64},
      {D::complex64, "COMPLEX64", complex, 64, "float_data", 32},
      {D::complex128, "COMPLEX128", complex, 128, "double_data", 64},
      {D::bfloat16, "BFLOAT16", floating, 16, "int32_data", 16, 4},
      {D::float8e4m3fn, "FLOAT8E4M3FN", floating, 8, "int32_data", 8, 9},
      {D::float8e4m3fnuz, "FLOAT8E4M3FNUZ", floating, 8, "int32_data", 8, 9},
      {D::float8e5m2, "FLOAT8E5M2", floating, 8, "int32_data", 8, 9},
      {D::float8e5m2fnuz, "FLOAT8E5M2FNUZ", floating, 8, "int32_data", 8, 9},
      {D::uint4, "UINT4", unsigned_int, 4, "int32_data", 8, 10},
      {D::int4, "INT4", signed_int, 4, "int32_data", 8, 10},
      {D::float4e2m1, "FLOAT4E2M1", floating, 4, "int32_data", 8, 11},
      {D::float8e8m0, "FLOAT8E8M0", floating, 8, "int32_data", 8, 12},
      {D::uint2, "UINT2", unsigned_int, 2, "int32_data", 8, 13},
      {D::int2, "INT2", signed_int, 2, "int32_data", 8, 13},
      {D::float6e2m3, "FLOAT6E2M3", floating, 6, "int32_data", 6, 14},
      {D::float6e3m2, "FLOAT6E3M2", floating, 6, "int32_data", 6, 14},
  });
}();

/// Null for an undefined or unknown type.
constexpr const ElementSpec* find_element_spec(DataType type) noexcept {
  const std::size_t row = static_cast<std::size_t>(type) - 1;
  return row < element_types.size() ? &element_types[row] : nullptr;
}

constexpr bool is_complex(DataType type) noexcept {
  const ElementSpec* spec = find_element_spec(type);
  return spec != nullptr && spec->kind == ElementKind::complex;
}

}  // namespace onnxmap::schema
