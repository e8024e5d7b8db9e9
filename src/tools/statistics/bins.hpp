#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "onnxmap/statistics.hpp"

namespace onnxmap::measuring {

/// A histogram of numbers whose range is not known in advance. Its bins are a power of two wide,
/// and start at multiples of that. So when the range grows, neighbours join, and counts stay exact.
class Bins {
 public:
  explicit Bins(bool of_integers) noexcept : exponent_(of_integers ? 0 : -1022) {}

  /// `min` and `max` are those of the numbers, which are finite.
  void add(std::span<const double> numbers, double min, double max) noexcept;
  void merge(const Bins& other) noexcept;
  Histogram histogram() const;

 private:
  static constexpr std::int64_t most_bins = 64;

  /// Widens the bins until they reach over this range too.
  void cover(double min, double max) noexcept;
  /// They must be no wider than these, and lie in their range.
  void add_counts(const Bins& other) noexcept;
  std::int64_t used() const noexcept;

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
