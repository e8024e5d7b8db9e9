#pragma once

#include <cstdint>
#include <span>

#include "onnxmap/statistics.hpp"
#include "statistics/moments.hpp"

namespace onnxmap::measuring {

/// The range, mean and deviation of 64-bit integers, which doubles would round.
class WideIntegers {
 public:
  explicit WideIntegers(bool are_signed) noexcept : bias_(are_signed ? sign_bit : 0) {}

  /// Takes their bits, and `room` for as many doubles.
  void add(std::span<const std::uint64_t> integers, std::span<double> room) noexcept;
  void merge(const WideIntegers& other) noexcept;
  /// All but the histogram.
  void report_to(Statistics& found) const noexcept;

  /// The largest double that is no larger, which lies in the same bin of any histogram.
  double rounded_down(std::uint64_t integer) const noexcept;

 private:
  static constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63U;

  void add_to_sum(std::uint64_t high, std::uint64_t low) noexcept;

  /// Flipping these bits gives a *rank*: an unsigned number, in the same order.
  std::uint64_t bias_;
  std::uint64_t zeros_ = 0;
  std::uint64_t min_rank_ = ~std::uint64_t{0};
  std::uint64_t max_rank_ = 0;
  /// Their exact sum, in two's complement.
  std::uint64_t sum_high_ = 0;
  std::uint64_t sum_low_ = 0;
  /// Of their distances from the first, which has that rank.
  Moments distances_;
  std::uint64_t first_rank_ = 0;
};

}  // namespace onnxmap::measuring
