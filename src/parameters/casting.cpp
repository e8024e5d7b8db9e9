#include "parameters/casting.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "onnxmap/elements.hpp"
#include "tensor/small_floats.hpp"

namespace onnxmap::detail {

namespace {

constexpr std::uint32_t infinity_bits = 0x7F800000;
constexpr std::uint32_t all_but_the_sign = 0x7FFFFFFF;

std::uint16_t as_bfloat16(std::uint32_t bits) noexcept {
  const bool is_nan = (bits & all_but_the_sign) > infinity_bits;
  const std::uint32_t rounded = is_nan ? bits | 0x400000U : bits + 0x7FFFU + (bits >> 16U & 1U);
  return static_cast<std::uint16_t>(rounded >> 16U);
}

std::uint16_t as_float16(std::uint32_t bits) noexcept {
  constexpr std::uint32_t least_normal = 113U << 23U;
  const std::uint32_t size = bits & all_but_the_sign;
  const std::uint32_t normal = (size - (112U << 23U) + 0xFFFU + (size >> 13U & 1U)) >> 13U;
  // Beside 0.5, a float's last bit is worth as much as the least float16.
  const std::uint32_t small = std::bit_cast<std::uint32_t>(std::bit_cast<float>(size) + 0.5F) -
                              std::bit_cast<std::uint32_t>(0.5F);
  const std::uint32_t number = size < least_normal ? small : std::min(normal, 0x7C00U);
  return static_cast<std::uint16_t>((size > infinity_bits ? 0x7E00U : number) |
                                    (bits >> 16U & 0x8000U));
}

template <class Bits>
void store_little_endian(Bits bits, std::byte* out) noexcept {
  if constexpr (std::endian::native == std::endian::little) {
    std::memcpy(out, &bits, sizeof bits);
  } else {
    for (std::size_t i = 0; i < sizeof bits; ++i) out[i] = static_cast<std::byte>(bits >> 8 * i);
  }
}

/// `too_large` is the least magnitude that rounds to infinity.
template <class Encode>
bool store_each(std::span<const float> numbers, std::uint32_t too_large, Encode encode,
                std::byte* out) noexcept {
  unsigned overflows = 0;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const auto bits = std::bit_cast<std::uint32_t>(numbers[i]);
    overflows |=
        static_cast<unsigned>((bits & all_but_the_sign) - too_large < infinity_bits - too_large);
    const auto encoded = encode(bits);
    store_little_endian(encoded, out + i * sizeof encoded);
  }
  return overflows == 0;
}

/// Rounds to the neighbour whose last bit is set, so that rounding again gives what rounding once
/// would have.
float rounded_to_odd(double number) noexcept {
  const auto nearest = static_cast<float>(number);
  if (static_cast<double>(nearest) == number || !std::isfinite(nearest)) return nearest;
  const auto bits = std::bit_cast<std::uint32_t>(nearest);
  const bool is_beyond = std::abs(static_cast<double>(nearest)) > std::abs(number);
  return std::bit_cast<float>((bits - (is_beyond ? 1U : 0U)) | 1U);
}

bool narrow_doubles(const std::byte* in, DataType to, std::span<float> out) noexcept {
  constexpr double too_large = 0x1.ffffffp127;
  for (std::size_t i = 0; i < out.size(); ++i) {
    const auto number = load_element<double>(in, i);
    if (std::isfinite(number) && std::abs(number) >= too_large) return false;
    out[i] = to == DataType::float32 ? static_cast<float>(number) : rounded_to_odd(number);
  }
  return true;
}

}  // namespace

bool store_floats(std::span<const float> numbers, DataType type, std::byte* out) noexcept {
  switch (type) {
    case DataType::float16:
      return store_each(
          numbers, 0x477FF000, [](std::uint32_t bits) { return as_float16(bits); }, out);
    case DataType::bfloat16:
      return store_each(
          numbers, 0x7F7F8000, [](std::uint32_t bits) { return as_bfloat16(bits); }, out);
    case DataType::float64:
      return store_each(
          numbers, infinity_bits,
          [](std::uint32_t bits) {
            return std::bit_cast<std::uint64_t>(static_cast<double>(std::bit_cast<float>(bits)));
          },
          out);
    default:
      return store_each(numbers, infinity_bits, [](std::uint32_t bits) { return bits; }, out);
  }
}

bool cast_floats(Bytes elements, DataType from, DataType to, std::byte* out) noexcept {
  const std::size_t width = bit_width(from) / 8;
  std::array<float, 1024> floats{};
  for (std::size_t done = 0; done < elements.size() / width; done += floats.size()) {
    const std::span some(floats.data(), std::min(floats.size(), elements.size() / width - done));
    const std::byte* const in = elements.data() + done * width;
    if (from == DataType::float64) {
      if (!narrow_doubles(in, to, some)) return false;
    } else if (from == DataType::float32) {
      for (std::size_t i = 0; i < some.size(); ++i) some[i] = load_element<float>(in, i);
    } else {
      widen_floats(from, in, some);
    }
    if (!store_floats(some, to, out + done * (bit_width(to) / 8))) return false;
  }
  return true;
}

}  // namespace onnxmap::detail
