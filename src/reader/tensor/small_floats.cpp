#include "tensor/small_floats.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "cpu/vector_kernels.hpp"
#include "onnxmap/element.hpp"
#include "onnxmap/elements.hpp"
#include "schema/element_types.hpp"

namespace onnxmap::detail {

namespace {

using FloatTable = std::array<float, 256>;

/// Which bit patterns are not numbers.
enum class Specials : std::uint8_t { none, ieee, all_ones, negative_zero };

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

constexpr float power_of_two(int exponent) noexcept {
  return std::bit_cast<float>(static_cast<std::uint32_t>(exponent + 127) << 23U);
}

constexpr FloatTable make_float_table(unsigned exponent_bits, unsigned mantissa_bits, int bias,
                                      Specials specials) noexcept {
  const unsigned sign = 1U << (exponent_bits + mantissa_bits);
  const unsigned one = 1U << mantissa_bits;
  FloatTable table{};
  for (unsigned bits = 0; bits < sign; ++bits) {
    const unsigned exponent = bits / one;
    const unsigned mantissa = bits % one;
    const int scale =
        static_cast<int>(exponent == 0 ? 1 : exponent) - bias - static_cast<int>(mantissa_bits);
    float value =
        static_cast<float>(exponent == 0 ? mantissa : one + mantissa) * power_of_two(scale);
    if (specials == Specials::ieee && bits >= sign - one) {
      value = mantissa == 0 ? std::numeric_limits<float>::infinity() : not_a_number;
    }
    if (specials == Specials::all_ones && bits == sign - 1) value = not_a_number;
    table[bits] = value;
    table[sign | bits] = std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) | 1U << 31U);
  }
  if (specials == Specials::negative_zero) table[sign] = not_a_number;
  return table;
}

constexpr FloatTable make_exponent_table() noexcept {
  FloatTable table{0x1p-127F};
  for (int bits = 1; bits < 255; ++bits) table[bits] = power_of_two(bits - 127);
  table[255] = not_a_number;
  return table;
}

struct TabledFloat {
  DataType type;
  FloatTable values;
};

constexpr auto tabled_floats = std::to_array<TabledFloat>({
    {DataType::float8e4m3fn, make_float_table(4, 3, 7, Specials::all_ones)},
    {DataType::float8e4m3fnuz, make_float_table(4, 3, 8, Specials::negative_zero)},
    {DataType::float8e5m2, make_float_table(5, 2, 15, Specials::ieee)},
    {DataType::float8e5m2fnuz, make_float_table(5, 2, 16, Specials::negative_zero)},
    {DataType::float8e8m0, make_exponent_table()},
    {DataType::float6e2m3, make_float_table(2, 3, 1, Specials::none)},
    {DataType::float6e3m2, make_float_table(3, 2, 3, Specials::none)},
    {DataType::float4e2m1, make_float_table(2, 1, 1, Specials::none)},
});

constexpr bool has_its_decoder(const schema::ElementSpec& spec) noexcept {
  const bool needs_table = spec.kind == schema::ElementKind::floating && spec.bits < 32 &&
                           spec.type != DataType::float16 && spec.type != DataType::bfloat16;
  const auto tables = std::ranges::count(tabled_floats, spec.type, &TabledFloat::type);
  return needs_table ? tables == 1 && spec.bits <= 8 : tables == 0;
}

static_assert(std::ranges::all_of(schema::element_types, has_its_decoder),
              "each small float in element_types needs a row in tabled_floats");

constexpr FloatTable no_values = [] {
  FloatTable table{};
  table.fill(not_a_number);
  return table;
}();

/// All NaN for any other type.
const FloatTable& float_table_of(DataType type) noexcept {
  for (const TabledFloat& row : tabled_floats) {
    if (row.type == type) return row.values;
  }
  return no_values;
}

/// A NaN keeps its payload and becomes quiet, as it does in hardware.
float float16_value(std::uint32_t bits) noexcept {
  const std::uint32_t magnitude = bits & 0x7FFFU;
  std::uint32_t wide = (magnitude << 13U) + ((127U - 15U) << 23U);
  if (magnitude < 0x400U) {
    wide = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  }
  if (magnitude >= 0x7C00U) wide |= 0x7F800000U;
  if (magnitude > 0x7C00U) wide |= 0x00400000U;
  return std::bit_cast<float>(wide | (bits & 0x8000U) << 16U);
}

float bfloat16_value(std::uint32_t bits) noexcept { return std::bit_cast<float>(bits << 16U); }

}  // namespace

float small_float_value(DataType type, unsigned bits) noexcept {
  if (type == DataType::float16) return float16_value(bits);
  if (type == DataType::bfloat16) return bfloat16_value(bits);
  return float_table_of(type)[bits & 0xFFU];
}

void widen_float16_portably(const std::byte* in, std::span<float> out) noexcept {
  for (std::size_t i = 0; i < out.size(); ++i) {
    out[i] = float16_value(load_element<std::uint16_t>(in, i));
  }
}

void widen_floats(DataType type, const std::byte* in, std::span<float> out) noexcept {
  if (type == DataType::float16) {
    const std::size_t done = platform::widen_float16_blocks(in, out);
    widen_float16_portably(in + 2 * done, out.subspan(done));
  } else if (type == DataType::bfloat16) {
    for (std::size_t i = 0; i < out.size(); ++i) {
      out[i] = bfloat16_value(load_element<std::uint16_t>(in, i));
    }
  } else {
    const FloatTable& table = float_table_of(type);
    const unsigned width = bit_width(type);
    for (std::size_t i = 0; i < out.size(); ++i) {
      out[i] = table[width == 8 ? byte_at(in + i) : load_bits(in, i, width)];
    }
  }
}

}  // namespace onnxmap::detail
