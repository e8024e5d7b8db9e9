#include "wire/varints.hpp"

#include <bit>
#include <cstdint>
#include <cstring>

#include "onnxmap/detail/wire.hpp"

namespace onnxmap::wire {

namespace {

template <std::size_t Width>
void store_low_bytes(std::byte* out, std::uint64_t value) noexcept {
  if constexpr (std::endian::native == std::endian::little) {
    std::memcpy(out, &value, Width);
  } else {
    for (std::size_t i = 0; i < Width; ++i) out[i] = static_cast<std::byte>(value >> (8 * i));
  }
}

/// Joins the low seven bits of each byte.
constexpr std::uint64_t join_groups(std::uint64_t word) noexcept {
  word = (word & 0x007F007F007F007FU) | (word & 0x7F007F007F007F00U) >> 1U;
  word = (word & 0x00003FFF00003FFFU) | (word & 0x3FFF00003FFF0000U) >> 2U;
  return (word & 0x000000000FFFFFFFU) | (word & 0x0FFFFFFF00000000U) >> 4U;
}

/// Takes a word at a time, so that no branch depends on a length of up to eight bytes.
template <std::size_t Width>
Decoded decode_by_words(Bytes in, std::span<std::byte> out) noexcept {
  const std::byte* at = in.data();
  const std::byte* const end = at + in.size();
  const std::size_t room = out.size() / Width;
  std::size_t count = 0;
  for (; count < room && at != end; ++count) {
    std::uint64_t value = 0;
    if (static_cast<std::size_t>(end - at) >= max_varint_size) [[likely]] {
      const auto word = detail::load_little_endian<std::uint64_t>(at);
      const std::uint64_t stops = ~word & 0x8080808080808080U;
      value = join_groups(word & (stops ^ (stops - 1)));
      if (stops != 0) {
        at += static_cast<unsigned>(std::countr_zero(stops)) / 8 + 1;
      } else {
        std::uint64_t top = 0;
        const std::byte* after = detail::read_varint(at + 8, at + max_varint_size, top);
        if (after == nullptr) break;
        value |= top << 56U;
        at = after;
      }
    } else {
      const std::byte* after = detail::read_varint(at, end, value);
      if (after == nullptr) break;
      at = after;
    }
    store_low_bytes<Width>(out.data() + count * Width, value);
  }
  return {static_cast<std::size_t>(at - in.data()), count};
}

}  // namespace

Decoded decode_varints_portably(Bytes in, std::span<std::byte> out, std::size_t width) noexcept {
  switch (width) {
    case 1: return decode_by_words<1>(in, out);
    case 2: return decode_by_words<2>(in, out);
    case 4: return decode_by_words<4>(in, out);
    default: return decode_by_words<8>(in, out);
  }
}

Decoded decode_varints(Bytes in, std::span<std::byte> out, std::size_t width) noexcept {
  const Decoded bulk = platform::decode_varint_blocks(in, out, width);
  const Decoded rest =
      decode_varints_portably(in.subspan(bulk.consumed), out.subspan(bulk.count * width), width);
  return {bulk.consumed + rest.consumed, bulk.count + rest.count};
}

}  // namespace onnxmap::wire
