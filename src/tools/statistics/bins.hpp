#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "onnxmap/statistics.hpp"

namespace onnxmap::measuring {

/// Bins of one width, over all numbers.
class Grid {
 public:
  explicit Grid(int exponent) noexcept
      : width_(std::ldexp(1.0, exponent)), bins_per_unit_(std::ldexp(1.0, -exponent)) {}

  /// Rounds down, even a tiny negative number whose quotient would vanish.
  std::int64_t bin_of(double number) const noexcept {
    const auto towards_zero = static_cast<std::int64_t>(number * bins_per_unit_);
    return towards_zero - (number < static_cast<double>(towards_zero) * width_ ? 1 : 0);
  }

 private:
  double width_;
  double bins_per_unit_;
};

/// A histogram of numbers whose range is not known in advance. Its bins are a power of two wide,
/// and start at multiples of that. So when the range grows, neighbours join, and counts stay exact.
class Bins {
 public:
  explicit Bins(bool of_integers) noexcept : exponent_(of_integers ? 0 : -1022) {}

  /// `min` and `max` are those of the numbers, which are finite.
  void add(std::span<const double> numbers, double min, double max) noexcept {
    if (numbers.empty()) return;
    cover(min, max);
    const Grid grid(exponent_);
    for (const double number : numbers) {
      ++counts_[static_cast<std::size_t>(grid.bin_of(number) - first_)];
    }
  }

  void merge(const Bins& other) noexcept {
    if (other.empty_) return;
    cover(other.min_, other.max_);
    add_counts(other);
  }

  Histogram histogram() const {
    if (empty_) return {};
    // The lowest bin may start just past the lowest double.
    return {std::max(std::ldexp(static_cast<double>(first_), exponent_),
                     std::numeric_limits<double>::lowest()),
            std::ldexp(1.0, exponent_),
            {counts_.begin(), counts_.begin() + static_cast<std::ptrdiff_t>(used())}};
  }

 private:
  static constexpr std::int64_t most_bins = 64;

  /// Widens the bins until they reach over this range too.
  void cover(double min, double max) noexcept {
    if (!empty_ && min >= min_ && max <= max_) return;
    const Bins before = *this;
    min_ = empty_ ? min : std::min(min_, min);
    max_ = empty_ ? max : std::max(max_, max);
    empty_ = false;
    // No bin is narrower than the gap between two doubles, so a bin's number fits its type.
    exponent_ = std::max(exponent_, std::ilogb(std::max({-min_, max_, 0x1p-1022})) - 52);
    while (used() > most_bins) ++exponent_;
    first_ = Grid(exponent_).bin_of(min_);
    counts_ = {};
    add_counts(before);
  }

  /// They must be no wider than these, and lie in their range.
  void add_counts(const Bins& other) noexcept {
    const int doublings = std::min(exponent_ - other.exponent_, 63);
    for (std::int64_t bin = 0, end = other.used(); bin < end; ++bin) {
      counts_[static_cast<std::size_t>(((other.first_ + bin) >> doublings) - first_)] +=
          other.counts_[static_cast<std::size_t>(bin)];
    }
  }

  std::int64_t used() const noexcept {
    const Grid grid(exponent_);
    return empty_ ? 0 : grid.bin_of(max_) - grid.bin_of(min_) + 1;
  }

  /// Each bin is 2 to this power wide.
  int exponent_;
  /// Of the first bin, counted in bins from zero.
  std::int64_t first_ = 0;
  bool empty_ = true;
  double min_ = 0;
  double max_ = 0;
  std::array<std::uint64_t, most_bins> counts_{};
};

}  // namespace onnxmap::measuring
