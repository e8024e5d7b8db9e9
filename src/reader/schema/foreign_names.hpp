#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "onnxmap/data_type.hpp"
#include "schema/element_types.hpp"

namespace onnxmap::schema {

/// What others call an element type. Empty where they have no such type.
struct ForeignNames {
  DataType type;
  std::string_view safetensors{};
  std::string_view numpy{};  ///< Its `descr`, which `.npy` uses too.
  std::string_view ml_dtypes{};
  std::optional<std::uint8_t> dlpack{};
};

inline constexpr auto foreign_names = [] {
  using enum DataType;
  return std::to_array<ForeignNames>({
      {float32, "F32", "<f4", "", 2},
      {uint8, "U8", "|u1", "", 1},
      {int8, "I8", "|i1", "", 0},
      {uint16, "U16", "<u2", "", 1},
      {int16, "I16", "<i2", "", 0},
      {int32, "I32", "<i4", "", 0},
      {int64, "I64", "<i8", "", 0},
      {string, "", "", "", std::nullopt},
      {boolean, "BOOL", "|b1", "", 6},
      {float16, "F16", "<f2", "", 2},
      {float64, "F64", "<f8", "", 2},
      {uint32, "U32", "<u4", "", 1},
      {uint64, "U64", "<u8", "", 1},
      {complex64, "C64", "<c8", "", 5},
      {complex128, "", "<c16", "", 5},
      {bfloat16, "BF16", "", "bfloat16", 4},
      {float8e4m3fn, "F8_E4M3", "", "float8_e4m3fn", 10},
      {float8e4m3fnuz, "F8_E4M3FNUZ", "", "float8_e4m3fnuz", 11},
      {float8e5m2, "F8_E5M2", "", "float8_e5m2", 12},
      {float8e5m2fnuz, "F8_E5M2FNUZ", "", "float8_e5m2fnuz", 13},
      {uint4, "", "", "uint4", 1},
      {int4, "", "", "int4", 0},
      {float4e2m1, "F4", "", "float4_e2m1fn", 17},
      {float8e8m0, "F8_E8M0", "", "float8_e8m0fnu", 14},
      {uint2, "", "", "uint2", 1},
      {int2, "", "", "int2", 0},
      {float6e2m3, "F6_E2M3", "", "float6_e2m3fn", 15},
      {float6e3m2, "F6_E3M2", "", "float6_e3m2fn", 16},
  });
}();

static_assert(std::ranges::equal(foreign_names, element_types, {}, &ForeignNames::type,
                                 &ElementSpec::type),
              "each row of element_types needs one here, in the same order");

constexpr ForeignNames foreign_names_of(DataType type) noexcept {
  const auto found = std::ranges::find(foreign_names, type, &ForeignNames::type);
  return found != foreign_names.end() ? *found : ForeignNames{type};
}

}  // namespace onnxmap::schema
