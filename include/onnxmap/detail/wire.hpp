#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

// The common cases of protobuf's encoding, inline. Each reader returns the byte after what it read,
// or null if that is damaged or unusual; the library's general reader then decides which.
namespace onnxmap::detail {

enum class WireType : std::uint8_t {
  varint = 0,
  fixed64 = 1,
  delimited = 2,
  group_start = 3,
  group_end = 4,
  fixed32 = 5,
};

/// One value: the bytes of a delimited record, or in `size` alone the bits of a number.
struct Slot {
  const std::byte* data;
  std::uint64_t size;
};

inline constexpr unsigned varint_continues = 0x80;

constexpr std::uint32_t make_tag(std::uint32_t number, WireType type) noexcept {
  return number << 3U | static_cast<std::uint32_t>(type);
}

constexpr unsigned byte_at(const std::byte* at) noexcept { return std::to_integer<unsigned>(*at); }

/// Reads an unsigned little-endian integer at any alignment.
template <class Unsigned>
Unsigned load_little_endian(const std::byte* at) noexcept {
  Unsigned value = 0;
  if constexpr (std::endian::native == std::endian::little) {
    std::memcpy(&value, at, sizeof value);
  } else {
    for (std::size_t i = 0; i < sizeof value; ++i) {
      value |= static_cast<Unsigned>(std::to_integer<Unsigned>(at[i]) << (8 * i));
    }
  }
  return value;
}

/// Takes up to ten bytes, and drops bits beyond 64. Needs `at < end`.
inline const std::byte* read_varint(const std::byte* at, const std::byte* end,
                                    std::uint64_t& value) noexcept {
  std::uint64_t byte = byte_at(at++);
  value = byte;
  for (unsigned shift = 7; byte >= varint_continues; shift += 7) {
    if (at == end || shift > 63) [[unlikely]]
      return nullptr;
    byte = byte_at(at++);
    value += (byte - 1) << shift;  // The 1 cancels the previous byte's top bit.
  }
  return at;
}

/// Reads what follows a tag; of delimited records, only those under 16 KiB. Needs `at < end`.
template <WireType Type>
[[gnu::always_inline]] inline const std::byte* read_value(const std::byte* at, const std::byte* end,
                                                          Slot& value) noexcept {
  if constexpr (Type == WireType::delimited) {
    std::size_t size = byte_at(at++);
    if (size >= varint_continues) [[unlikely]] {
      if (at == end) return nullptr;
      const std::size_t high = byte_at(at++);
      if (high >= varint_continues) return nullptr;
      size += (high - 1) << 7U;
    }
    if (size > static_cast<std::size_t>(end - at)) [[unlikely]]
      return nullptr;
    value = {at, size};
    return at + size;
  } else if constexpr (Type == WireType::varint) {
    value.data = at;
    return read_varint(at, end, value.size);
  } else if constexpr (Type == WireType::fixed32) {
    if (end - at < 4) [[unlikely]]
      return nullptr;
    value = {at, load_little_endian<std::uint32_t>(at)};
    return at + 4;
  } else {
    static_assert(Type == WireType::fixed64);
    if (end - at < 8) [[unlikely]]
      return nullptr;
    value = {at, load_little_endian<std::uint64_t>(at)};
    return at + 8;
  }
}

}  // namespace onnxmap::detail
