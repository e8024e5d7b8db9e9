#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>

// What every contender computes from the fields that it reads. Terms add up in any order, and a
// default value adds nothing, so a reader that goes by the wire and one that goes by accessors
// agree. It is cheap on purpose: the cheaper it is, the more of the time is the reader's own.
namespace onnxmap::bench {

using Digest = std::uint64_t;

/// Spreads a value by its field number, so that one read as another changes the sum.
constexpr Digest term(unsigned field, std::uint64_t value) { return value * (2 * field + 1); }

template <class Number>
  requires std::is_integral_v<Number> || std::is_enum_v<Number>
constexpr Digest digest(Number value) {
  return static_cast<Digest>(value);
}
inline Digest digest(float value) { return std::bit_cast<std::uint32_t>(value); }
inline Digest digest(double value) { return std::bit_cast<std::uint64_t>(value); }

/// The size and both ends: a string is reached, but a payload is not read through.
inline Digest digest(std::string_view text) {
  if (text.empty()) return 0;
  return text.size() + (Digest{static_cast<unsigned char>(text.front())} << 8U) +
         static_cast<unsigned char>(text.back());
}

}  // namespace onnxmap::bench
