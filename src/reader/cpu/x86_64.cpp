#include "cpu/vector_kernels.hpp"

#ifdef ONNXMAP_X86_64_KERNELS

#include <immintrin.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "cpu/x86_features.hpp"

namespace onnxmap::platform {

namespace {

/// For each choice among eight 16-bit lanes, the shuffle that moves the chosen ones to the front.
alignas(16) constexpr auto lane_compactions = [] {
  std::array<std::array<std::uint8_t, 16>, 256> table{};
  for (unsigned chosen = 0; chosen < table.size(); ++chosen) {
    for (unsigned byte = 0, filled = 0; byte < 16; ++byte) {
      if ((chosen >> (byte / 2) & 1U) != 0) {
        table[chosen][filled++] = static_cast<std::uint8_t>(byte);
      }
    }
  }
  return table;
}();

constexpr bool has_ten_ones_in_a_row(std::uint64_t bits) noexcept {
  bits &= bits >> 1U;
  bits &= bits >> 2U;
  bits &= bits >> 4U;
  return (bits & bits >> 2U) != 0;
}

template <std::size_t Width>
[[gnu::target("avx2,popcnt")]] std::byte* store_chosen(std::byte* out, __m128i lanes,
                                                       unsigned chosen) noexcept {
  chosen &= 0xFFU;
  const auto* shuffle = reinterpret_cast<const __m128i*>(lane_compactions[chosen].data());
  lanes = _mm_shuffle_epi8(lanes, _mm_load_si128(shuffle));
  if constexpr (Width == 2) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out), lanes);
  } else {
    _mm_storeu_si64(out, _mm_packus_epi16(lanes, lanes));
  }
  return out + static_cast<std::size_t>(__builtin_popcount(chosen)) * Width;
}

[[gnu::target("avx2")]] __m256i load_block(const std::byte* at) noexcept {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at));
}

/// Zeroes each byte of `next` whose byte of `before` ends a varint.
[[gnu::target("avx2")]] __m256i if_continued(__m256i before, __m256i next) noexcept {
  return _mm256_and_si256(next, _mm256_cmpgt_epi8(_mm256_setzero_si256(), before));
}

/// In each byte, the bits of `mask` from `low` and the others from `high`.
[[gnu::target("avx2")]] __m256i splice_bits(char mask, __m256i low, __m256i high) noexcept {
  const __m256i masks = _mm256_set1_epi8(mask);
  return _mm256_or_si256(_mm256_and_si256(masks, low), _mm256_andnot_si256(masks, high));
}

/// Works out the low 16 bits of a varint at every byte, then keeps those where one really starts.
/// Three bytes decide those bits, so every length costs the same. Leaves the last few to the
/// caller.
template <std::size_t Width>
[[gnu::target("avx2,popcnt")]] Decoded decode_by_blocks(Bytes in,
                                                        std::span<std::byte> out) noexcept {
  constexpr std::ptrdiff_t block = 32;
  const std::byte* at = in.data();
  const std::byte* const end = at + in.size();
  std::byte* to = out.data();
  std::byte* const full = to + out.size();
  std::uint32_t continued_before = 0;
  for (; end - at >= block + 2 && full - to >= block * std::ptrdiff_t{Width}; at += block) {
    const __m256i first = load_block(at);
    const auto continued = static_cast<std::uint32_t>(_mm256_movemask_epi8(first));
    if (has_ten_ones_in_a_row(std::uint64_t{continued} << 32U | continued_before)) break;
    const std::uint32_t starts = ~(continued << 1U | continued_before >> 31U);
    continued_before = continued;

    const __m256i second = if_continued(first, load_block(at + 1));
    const __m256i low = splice_bits(0x7F, first, _mm256_slli_epi16(second, 7));
    __m256i high = _mm256_setzero_si256();
    if constexpr (Width == 2) {
      const __m256i third = if_continued(second, load_block(at + 2));
      high = splice_bits(0x3F, _mm256_srli_epi16(second, 1), _mm256_slli_epi16(third, 6));
    }
    const __m256i even = _mm256_unpacklo_epi8(low, high);
    const __m256i odd = _mm256_unpackhi_epi8(low, high);
    to = store_chosen<Width>(to, _mm256_castsi256_si128(even), starts);
    to = store_chosen<Width>(to, _mm256_castsi256_si128(odd), starts >> 8U);
    to = store_chosen<Width>(to, _mm256_extracti128_si256(even, 1), starts >> 16U);
    to = store_chosen<Width>(to, _mm256_extracti128_si256(odd, 1), starts >> 24U);
  }
  // A varint whose end has not been seen is taken back.
  const auto unfinished = static_cast<std::size_t>(std::countl_one(continued_before));
  return {static_cast<std::size_t>(at - in.data()) - unfinished,
          static_cast<std::size_t>(to - out.data()) / Width - (unfinished != 0 ? 1 : 0)};
}

/// The top bit of each byte.
[[gnu::target("avx2")]] std::uint64_t top_bits(__m256i low, __m256i high) noexcept {
  return static_cast<std::uint32_t>(_mm256_movemask_epi8(low)) |
         std::uint64_t{static_cast<std::uint32_t>(_mm256_movemask_epi8(high))} << 32U;
}

/// Each bit becomes the parity of itself and all below it.
constexpr std::uint64_t running_parity(std::uint64_t bits) noexcept {
  bits ^= bits << 1U;
  bits ^= bits << 2U;
  bits ^= bits << 4U;
  bits ^= bits << 8U;
  bits ^= bits << 16U;
  return bits ^ bits << 32U;
}

/// A tag is a varint too, so a byte must be the tag if an even number of varints end before it.
[[gnu::target("avx2,popcnt")]] Decoded count_by_blocks(Bytes in, unsigned tag) noexcept {
  constexpr std::size_t block = 64;
  const __m256i wanted = _mm256_set1_epi8(static_cast<char>(tag));
  std::size_t done = 0;
  std::size_t count = 0;
  std::uint64_t last_tags = 0;
  std::uint64_t continued_before = 0;
  std::uint64_t starts_in_a_value = 0;  // In every bit.
  for (; in.size() - done >= block; done += block) {
    const __m256i low = load_block(in.data() + done);
    const __m256i high = load_block(in.data() + done + block / 2);
    const std::uint64_t continued = top_bits(low, high);
    const std::uint64_t odd_so_far = running_parity(~continued) ^ starts_in_a_value;
    const std::uint64_t tags = odd_so_far ^ continued;
    const std::uint64_t equal =
        top_bits(_mm256_cmpeq_epi8(low, wanted), _mm256_cmpeq_epi8(high, wanted));
    if ((tags & ~equal) != 0 || has_ten_ones_in_a_row(continued) ||
        has_ten_ones_in_a_row(continued << 32U | continued_before >> 32U)) {
      break;
    }
    count += static_cast<std::size_t>(__builtin_popcountll(tags));
    last_tags = tags;
    continued_before = continued;
    starts_in_a_value = 0 - (odd_so_far >> 63U);
  }
  if (done == 0) return {};
  // The last record may be unfinished, and is taken back.
  return {done - 1 - static_cast<std::size_t>(std::countl_zero(last_tags)), count - 1};
}

[[gnu::target("avx,f16c")]] std::size_t widen_float16_by_eights(const std::byte* in,
                                                                std::span<float> out) noexcept {
  std::size_t done = 0;
  for (; out.size() - done >= 8; done += 8) {
    const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i*>(in + 2 * done));
    _mm256_storeu_ps(out.data() + done, _mm256_cvtph_ps(halves));
  }
  return done;
}

/// `out` is on a cache line.
[[gnu::target("avx2")]] std::size_t stream_lines(Bytes in, std::byte* out) noexcept {
  std::size_t done = 0;
  for (; in.size() - done >= 64; done += 64) {
    const __m256i first = load_block(in.data() + done);
    const __m256i second = load_block(in.data() + done + 32);
    _mm256_stream_si256(reinterpret_cast<__m256i*>(out + done), first);
    _mm256_stream_si256(reinterpret_cast<__m256i*>(out + done + 32), second);
  }
  _mm_sfence();
  return done;
}

}  // namespace

Decoded decode_varint_blocks(Bytes in, std::span<std::byte> out, std::size_t width) noexcept {
  if (width > 2 || !x86::has_avx2()) return {};
  return width == 1 ? decode_by_blocks<1>(in, out) : decode_by_blocks<2>(in, out);
}

Decoded count_tagged_varints(Bytes in, unsigned tag) noexcept {
  return x86::has_avx2() ? count_by_blocks(in, tag) : Decoded{};
}

std::size_t widen_float16_blocks(const std::byte* in, std::span<float> out) noexcept {
  return x86::has_avx2() ? widen_float16_by_eights(in, out) : 0;
}

std::size_t stream_blocks(Bytes in, std::byte* out) noexcept {
  const std::size_t head = (64 - reinterpret_cast<std::uintptr_t>(out) % 64) % 64;
  if (in.size() <= head || !x86::has_avx2()) return 0;
  std::memcpy(out, in.data(), head);
  return head + stream_lines(in.subspan(head), out + head);
}

}  // namespace onnxmap::platform

#endif
