#include "cpu/float_sums.hpp"

#include "cpu/vector_kernels.hpp"

#ifdef ONNXMAP_X86_64_KERNELS

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "cpu/x86_features.hpp"

namespace onnxmap::platform {

namespace {

/// The sums of one of several chains, which keep each addition from waiting for the last.
struct SumChain {
  [[gnu::target("avx2,fma,f16c")]] void add(__m128 four, __m256d first) noexcept {
    const __m256d distance = _mm256_sub_pd(_mm256_cvtps_pd(four), first);
    distances = _mm256_add_pd(distances, distance);
    squares = _mm256_fmadd_pd(distance, distance, squares);
  }

  __m256d distances;
  __m256d squares;
};

template <class Lane, class Vector>
[[gnu::target("avx2,fma,f16c")]] auto lanes_of(const Vector& vector) noexcept {
  std::array<Lane, sizeof(Vector) / sizeof(Lane)> lanes;
  std::memcpy(lanes.data(), &vector, sizeof vector);
  return lanes;
}

/// Tells floats apart by their bits, which for float16 does twice as many at a time.
template <class Bits, bool TakesAllForFinite>
struct Sieve {
  static constexpr bool is_half = sizeof(Bits) == 2;
  static constexpr Bits no_sign = std::numeric_limits<Bits>::max();
  static constexpr auto infinity = static_cast<Bits>(is_half ? 0x7C00 : 0x7F800000);

  [[gnu::target("avx2,fma,f16c")]] static __m256i all(Bits bits) noexcept {
    return is_half ? _mm256_set1_epi16(static_cast<short>(bits)) : _mm256_set1_epi32(bits);
  }

  /// Counts the lanes that are above the bound, and gives their mask.
  [[gnu::target("avx2,fma,f16c")]] static __m256i count_above(__m256i sizes, Bits bound,
                                                              __m256i& counts) noexcept {
    const __m256i above =
        is_half ? _mm256_cmpgt_epi16(sizes, all(bound)) : _mm256_cmpgt_epi32(sizes, all(bound));
    counts = is_half ? _mm256_sub_epi16(counts, above) : _mm256_sub_epi32(counts, above);
    return above;
  }

  /// Counts 32 bytes of elements, and gives them with `first` in place of each that is not finite.
  /// That adds nothing to the sums, and leaves the range as it is.
  [[gnu::target("avx2,fma,f16c")]] __m256i pass(const std::byte* at, __m256i first) noexcept {
    const __m256i bits = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at));
    const __m256i sizes = _mm256_and_si256(bits, all(no_sign));
    count_above(sizes, 0, not_zero);
    if constexpr (TakesAllForFinite) return bits;
    count_above(sizes, infinity, nan);
    return _mm256_blendv_epi8(bits, first, count_above(sizes, infinity - 1, not_finite));
  }

  [[gnu::target("avx2,fma,f16c")]] static std::size_t total(__m256i counts) noexcept {
    std::size_t sum = 0;
    for (const Bits lane : lanes_of<Bits>(counts)) sum += static_cast<std::size_t>(lane);
    return sum;
  }

  /// Zero if there is none.
  static Bits first_finite(const std::byte* in, std::size_t count) noexcept {
    for (std::size_t i = 0; i < count; ++i) {
      Bits bits = 0;
      std::memcpy(&bits, in + i * sizeof bits, sizeof bits);
      if ((bits & no_sign) < infinity) return bits;
    }
    return 0;
  }

  __m256i not_zero;
  __m256i not_finite;
  __m256i nan;
};

/// `count` is a multiple of 16.
template <class Bits, bool TakesAllForFinite>
[[gnu::target("avx2,fma,f16c")]] FloatSums sum_by_sixteens(const std::byte* in,
                                                           std::size_t count) noexcept {
  // The processor does not read ahead across pages by itself.
  constexpr std::uintptr_t ahead = 4096;
  Sieve<Bits, TakesAllForFinite> sieve{};
  const __m256i first_bits = sieve.all(sieve.first_finite(in, count));
  __m256 low = sieve.is_half ? _mm256_cvtph_ps(_mm256_castsi256_si128(first_bits))
                             : _mm256_castsi256_ps(first_bits);
  __m256 high = low;
  FloatSums sums{.count = count, .first = _mm256_cvtss_f32(low)};
  const __m256d first = _mm256_set1_pd(sums.first);
  SumChain even{};
  SumChain odd{};
  for (const std::byte* const end = in + count * sizeof(Bits); in != end; in += 16 * sizeof(Bits)) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a hint may point past the end, a pointer not.
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(in) + ahead));
    const __m256i bits = sieve.pass(in, first_bits);
    const __m256 a =
        sieve.is_half ? _mm256_cvtph_ps(_mm256_castsi256_si128(bits)) : _mm256_castsi256_ps(bits);
    const __m256 b = sieve.is_half ? _mm256_cvtph_ps(_mm256_extracti128_si256(bits, 1))
                                   : _mm256_castsi256_ps(sieve.pass(in + 32, first_bits));
    low = _mm256_min_ps(low, _mm256_min_ps(a, b));
    high = _mm256_max_ps(high, _mm256_max_ps(a, b));
    even.add(_mm256_castps256_ps128(a), first);
    odd.add(_mm256_extractf128_ps(a, 1), first);
    even.add(_mm256_castps256_ps128(b), first);
    odd.add(_mm256_extractf128_ps(b, 1), first);
  }
  for (const double lane : lanes_of<double>(_mm256_add_pd(even.distances, odd.distances))) {
    sums.distances += lane;
  }
  for (const double lane : lanes_of<double>(_mm256_add_pd(even.squares, odd.squares))) {
    sums.squared_distances += lane;
  }
  sums.finite = count - sieve.total(sieve.not_finite);
  sums.nan = sieve.total(sieve.nan);
  sums.zeros = count - sieve.total(sieve.not_zero);
  sums.min = std::ranges::min(lanes_of<float>(low));
  sums.max = std::ranges::max(lanes_of<float>(high));
  return sums;
}

template <class Bits>
FloatSums sum_blocks(const std::byte* in, std::size_t count) noexcept {
  if (count < 16 || !x86::has_avx2()) return {};
  if constexpr (sizeof(Bits) == sizeof(float)) {
    // Finite floats cannot overflow a double, so the sum tells whether the rare care was needed.
    const FloatSums sums = sum_by_sixteens<Bits, true>(in, count / 16 * 16);
    if (std::isfinite(sums.squared_distances)) return sums;
  }
  return sum_by_sixteens<Bits, false>(in, count / 16 * 16);
}

}  // namespace

FloatSums sum_float32_blocks(const std::byte* in, std::size_t count) noexcept {
  return sum_blocks<std::int32_t>(in, count);
}

FloatSums sum_float16_blocks(const std::byte* in, std::size_t count) noexcept {
  return sum_blocks<std::int16_t>(in, count);
}

}  // namespace onnxmap::platform

#else

namespace onnxmap::platform {

FloatSums sum_float32_blocks(const std::byte* /*in*/, std::size_t /*count*/) noexcept { return {}; }
FloatSums sum_float16_blocks(const std::byte* /*in*/, std::size_t /*count*/) noexcept { return {}; }

}  // namespace onnxmap::platform

#endif
