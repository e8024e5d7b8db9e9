#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "onnxmap/detail/wire.hpp"

// Writes protobuf records.
namespace onnxmap::wire {

using detail::WireType;

/// Readers accept a length that is padded up to this many bytes.
inline constexpr std::size_t widest_padded_length = 5;

constexpr std::size_t varint_size(std::uint64_t value) noexcept {
  // Up to 64 bits, 9/64 is near enough to a seventh, and is quicker.
  return static_cast<std::size_t>(std::bit_width(value | 1U)) * 9 / 64 + 1;
}

/// Writes `varint_size(value)` bytes, and gives their end.
ONNXMAP_INLINE inline char* write_varint(std::uint64_t value, char* out) noexcept {
  for (; value >= detail::varint_continues; value >>= 7U) {
    *out++ = static_cast<char>(value | detail::varint_continues);
  }
  *out++ = static_cast<char>(value);
  return out;
}

/// Padded with zero groups to `width` bytes, if the value needs fewer.
inline std::string encode_varint(std::uint64_t value, std::size_t width = 1) {
  std::string out;
  for (; value >= detail::varint_continues || out.size() + 1 < width; value >>= 7U) {
    out += static_cast<char>(value | detail::varint_continues);
  }
  out += static_cast<char>(value);
  return out;
}

inline std::string encode_little_endian(std::uint64_t bits, std::size_t size) {
  std::string out;
  for (; out.size() < size; bits >>= 8U) out += static_cast<char>(bits);
  return out;
}

/// The tag and length of a delimited record.
inline std::string encode_head(std::uint32_t number, std::uint64_t length, std::size_t width = 1) {
  return encode_varint(detail::make_tag(number, WireType::delimited))
      .append(encode_varint(length, width));
}

inline std::string encode_delimited(std::uint32_t number, std::string_view payload) {
  return encode_head(number, payload.size()).append(payload);
}

/// A varint or fixed-width record.
inline std::string encode_number(std::uint32_t number, WireType type, std::uint64_t bits) {
  return encode_varint(detail::make_tag(number, type))
      .append(type == WireType::varint
                  ? encode_varint(bits)
                  : encode_little_endian(bits, type == WireType::fixed32 ? 4 : 8));
}

}  // namespace onnxmap::wire
