#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/cpp20.hpp"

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
/// From this size up, a length takes more than the two bytes that inline code reads.
inline constexpr std::ptrdiff_t long_record = std::ptrdiff_t{1} << 14U;

constexpr std::uint32_t make_tag(std::uint32_t number, WireType type) noexcept {
  return number << 3U | static_cast<std::uint32_t>(type);
}

constexpr unsigned byte_at(const std::byte* at) noexcept { return std::to_integer<unsigned>(*at); }

/// Each record's place depends on the one before, so the processor cannot fetch ahead by itself.
/// This fetches as much as the record takes, some way beyond it. It skips a long record, which is
/// mostly payload that nobody is about to read. A tensor counts as long at a smaller size.
ONNXMAP_INLINE inline void prefetch_beyond(Slot record, bool is_tensor) noexcept {
  constexpr std::uintptr_t distance = 4096;
  constexpr std::uintptr_t step = 128;
  if (record.size > (is_tensor ? 2 * step : distance)) return;
  // Addresses, since they may lie past the end, where no pointer may go.
  std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(record.data) + distance;
  const std::uintptr_t last = ahead + static_cast<std::uintptr_t>(record.size);
  do {
    ONNXMAP_PREFETCH(reinterpret_cast<const void*>(ahead));  // NOLINT(performance-no-int-to-ptr)
    ahead += step;
  } while (ahead + step < last);
}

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

struct Varint {
  const std::byte* after;
  std::uint64_t value;
};

/// Any varint: up to ten bytes, with bits beyond 64 dropped.
ONNXMAP_NOINLINE inline Varint read_long_varint(const std::byte* at,
                                                const std::byte* end) noexcept {
  // Nearly every long one in a graph is a small negative number, such as an axis.
  if (end - at >= 10 && load_little_endian<std::uint64_t>(at + 2) == 0x01FF'FFFF'FFFF'FFFFU) {
    const std::uint64_t low = load_little_endian<std::uint16_t>(at);
    if ((low | 0x7FU) == 0xFFFFU) return {at + 10, low | ~std::uint64_t{0x7F}};
  }
  std::uint64_t value = 0;
  for (unsigned shift = 0; at != end && shift < 64; shift += 7) {
    const std::uint64_t byte = byte_at(at++);
    value |= (byte & 0x7FU) << shift;
    if (byte < varint_continues) return {at, value};
  }
  return {nullptr, 0};
}

/// Needs `at < end`.
ONNXMAP_INLINE inline const std::byte* read_varint(const std::byte* at, const std::byte* end,
                                                   std::uint64_t& value) noexcept {
  value = byte_at(at);
  if (value < varint_continues) return at + 1;
  if (end - at >= 2) [[likely]] {
    if (const std::uint64_t high = byte_at(at + 1); high < varint_continues) [[likely]] {
      value += (high - 1) << 7U;  // The 1 cancels the low byte's top bit.
      return at + 2;
    }
  }
  const Varint read = read_long_varint(at, end);
  value = read.value;
  return read.after;
}

/// Reads what follows a tag; of delimited records, only those that are not long. Needs `at < end`.
template <WireType Type>
ONNXMAP_INLINE inline const std::byte* read_value(const std::byte* at, const std::byte* end,
                                                  Slot& value) noexcept {
  if constexpr (Type == WireType::delimited) {
    std::size_t size = byte_at(at++);
    if (size >= varint_continues) [[unlikely]] {
      if (at == end) return nullptr;
      const std::size_t high = byte_at(at++);
      if (high >= varint_continues) return nullptr;
      size += (high - 1) << 7U;
    }
    if (size > static_cast<std::size_t>(end - at)) [[unlikely]] {
      return nullptr;
    }
    value = {at, size};
    return at + size;
  } else if constexpr (Type == WireType::varint) {
    value.data = at;
    return read_varint(at, end, value.size);
  } else if constexpr (Type == WireType::fixed32) {
    if (end - at < 4) [[unlikely]] {
      return nullptr;
    }
    value = {at, load_little_endian<std::uint32_t>(at)};
    return at + 4;
  } else {
    static_assert(Type == WireType::fixed64);
    if (end - at < 8) [[unlikely]] {
      return nullptr;
    }
    value = {at, load_little_endian<std::uint64_t>(at)};
    return at + 8;
  }
}

/// The step to the next record of a list: reads the one at `at`, if it has this tag and is
/// ordinary. A tag of more than one byte is given as a number that no byte has.
template <WireType Type>
ONNXMAP_INLINE inline const std::byte* read_tagged(const std::byte* at, const std::byte* end,
                                                   unsigned short_tag, Slot& value) noexcept {
  if constexpr (Type == WireType::varint) {
    if (end - at >= 4) [[likely]] {  // One load serves for the tag and a number below 16,384.
      const auto word = load_little_endian<std::uint32_t>(at);
      if ((word & 0x80FFU) == short_tag) {
        value = {at + 1, word >> 8U & 0x7FU};
        return at + 2;
      }
      if ((word & 0x8080FFU) == (short_tag | 0x8000U)) [[likely]] {
        value = {at + 1, (word >> 8U & 0x7FU) | (word >> 9U & 0x3F80U)};
        return at + 3;
      }
    }
  }
  if (end - at < 2 || byte_at(at) != short_tag) return nullptr;
  return read_value<Type>(at + 1, end, value);
}

}  // namespace onnxmap::detail
