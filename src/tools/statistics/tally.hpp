#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "cpu/float_sums.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/statistics.hpp"
#include "schema/element_types.hpp"
#include "statistics/bins.hpp"
#include "statistics/moments.hpp"
#include "statistics/wide_integers.hpp"
#include "tensor/numbers.hpp"
#include "tensor/shape.hpp"

namespace onnxmap::measuring {

/// Every reader cuts a tensor into pieces of this size, tallies each alone, and merges them in
/// order. So all give the same answer, to the last bit.
inline constexpr std::size_t piece_size = detail::whole_elements << 12U;

/// In elements. Sums start anew with each block, which bounds their rounding.
inline constexpr std::size_t block_length = 4096;
/// So many complex elements fit a small stack as doubles.
inline constexpr std::size_t portable_length = 1024;

/// What is known so far of the elements of one tensor. A complex one counts as its two parts.
class Tally {
 public:
  /// Not for strings.
  Tally(const schema::ElementSpec& spec, bool with_histogram) noexcept : spec_(&spec) {
    if (with_histogram) bins_.emplace(spec.kind != schema::ElementKind::floating);
    if (spec.type == DataType::int64 || spec.type == DataType::uint64) {
      wide_.emplace(spec.type == DataType::int64);
    }
  }

  /// Of one piece in `raw_data` layout. `elements_left` is how many the tensor has from the piece's
  /// start on, which tells the padding of its last byte from elements.
  static Tally of(const schema::ElementSpec& spec, bool with_histogram, Bytes piece,
                  std::uint64_t elements_left) noexcept {
    Tally tally(spec, with_histogram);
    const auto count = static_cast<std::size_t>(
        std::min<std::uint64_t>(piece.size() * 8 / spec.bits, elements_left));
    const auto at = [&](std::size_t element) { return piece.data() + element * spec.bits / 8; };
    for (std::size_t done = 0; done < count;) {
      const std::size_t end = std::min(done + block_length, count);
      if (!with_histogram) done += tally.add_by_vectors(at(done), end - done);
      while (done < end) {
        const std::size_t length = std::min(portable_length, end - done);
        tally.add_portably(at(done), length);
        done += length;
      }
    }
    return tally;
  }

  void merge(const Tally& other) noexcept {
    moments_.merge(other.moments_);
    if (wide_ && other.wide_) wide_->merge(*other.wide_);
    nan_ += other.nan_;
    inf_ += other.inf_;
    if (bins_ && other.bins_) bins_->merge(*other.bins_);
  }

  Statistics statistics() const {
    Statistics found{.zeros = moments_.zeros, .nan = nan_, .inf = inf_};
    if (bins_) found.histogram = bins_->histogram();
    if (wide_) wide_->report_to(found);
    if (moments_.count == 0) return found;
    // Adding zero takes the sign from -0, which would depend on the order of the elements.
    found.min = moments_.min + 0.0;
    found.max = moments_.max + 0.0;
    found.mean = moments_.mean + 0.0;
    found.std = moments_.deviation;
    if (spec_->kind != schema::ElementKind::floating &&
        spec_->kind != schema::ElementKind::complex) {
      found.integer_min = Integer(static_cast<std::int64_t>(moments_.min));
      found.integer_max = Integer(static_cast<std::int64_t>(moments_.max));
    }
    return found;
  }

 private:
  // Each of these takes at most a block.

  std::size_t add_by_vectors(const std::byte* data, std::size_t count) noexcept {
    platform::FloatSums sums;
    if (spec_->type == DataType::float32) {
      sums = platform::sum_float32_blocks(data, count);
    } else if (spec_->type == DataType::float16) {
      sums = platform::sum_float16_blocks(data, count);
    } else if (spec_->bits <= 16) {  // A float holds each exactly.
      std::array<float, block_length> floats;
      detail::for_each_number(*spec_, data, count, [&](std::size_t i, auto number) {
        floats[i] = static_cast<float>(number);
      });
      sums = platform::sum_float32_blocks(std::as_bytes(std::span(floats)).data(), count);
    }
    moments_.merge(Moments::of(sums));
    nan_ += sums.nan;
    inf_ += sums.count - sums.finite - sums.nan;
    return sums.count;
  }

  void add_portably(const std::byte* data, std::size_t count) noexcept {
    if (wide_) return add_wide(*wide_, data, count);
    std::array<double, 2 * portable_length> numbers;
    std::size_t kept = 0;
    detail::for_each_number(*spec_, data, count, [&](std::size_t /*index*/, auto element) {
      const auto number = static_cast<double>(element);
      if (std::isfinite(number)) {
        numbers[kept++] = number;
      } else {
        ++(std::isnan(number) ? nan_ : inf_);
      }
    });
    const std::span<const double> finite(numbers.data(), kept);
    const Moments block = Moments::of(finite);
    moments_.merge(block);
    if (bins_) bins_->add(finite, block.min, block.max);
  }

  void add_wide(WideIntegers& wide, const std::byte* data, std::size_t count) noexcept {
    if (count == 0) return;
    std::array<std::uint64_t, portable_length> integers;
    std::array<double, portable_length> numbers;
    for (std::size_t i = 0; i < count; ++i)
      integers[i] = detail::load_element<std::uint64_t>(data, i);
    wide.add(std::span(integers).first(count), numbers);
    if (!bins_) return;
    for (std::size_t i = 0; i < count; ++i) numbers[i] = wide.rounded_down(integers[i]);
    const std::span<const double> rounded(numbers.data(), count);
    const auto [min, max] = std::ranges::minmax(rounded);
    bins_->add(rounded, min, max);
  }

  const schema::ElementSpec* spec_;
  Moments moments_;
  /// In their place, for 64-bit integers.
  std::optional<WideIntegers> wide_;
  std::uint64_t nan_ = 0;
  std::uint64_t inf_ = 0;
  std::optional<Bins> bins_;
};

}  // namespace onnxmap::measuring
