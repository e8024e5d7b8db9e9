#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "onnxmap/statistics.hpp"
#include "statistics/moments.hpp"

namespace onnxmap::measuring {

inline double distance_from(std::uint64_t origin, std::uint64_t rank) noexcept {
  return rank >= origin ? static_cast<double>(rank - origin) : -static_cast<double>(origin - rank);
}

/// The range, mean and deviation of 64-bit integers, which doubles would round.
class WideIntegers {
 public:
  explicit WideIntegers(bool are_signed) noexcept : bias_(are_signed ? sign_bit : 0) {}

  /// Takes their bits, and `room` for as many doubles.
  void add(std::span<const std::uint64_t> integers, std::span<double> room) noexcept {
    if (integers.empty()) return;
    if (distances_.count == 0) first_rank_ = integers.front() ^ bias_;
    for (std::size_t i = 0; i < integers.size(); ++i) {
      const std::uint64_t rank = integers[i] ^ bias_;
      min_rank_ = std::min(min_rank_, rank);
      max_rank_ = std::max(max_rank_, rank);
      zeros_ += integers[i] == 0 ? 1 : 0;
      add_to_sum(rank < bias_ ? ~std::uint64_t{0} : 0, integers[i]);
      room[i] = distance_from(first_rank_, rank);
    }
    distances_.merge(Moments::of(room.first(integers.size())));
  }

  void merge(const WideIntegers& other) noexcept {
    if (other.distances_.count == 0) return;
    if (distances_.count == 0) first_rank_ = other.first_rank_;
    min_rank_ = std::min(min_rank_, other.min_rank_);
    max_rank_ = std::max(max_rank_, other.max_rank_);
    zeros_ += other.zeros_;
    add_to_sum(other.sum_high_, other.sum_low_);
    Moments shifted = other.distances_;
    shifted.mean += distance_from(first_rank_, other.first_rank_);
    distances_.merge(shifted);
  }

  /// All but the histogram.
  void report_to(Statistics& found) const noexcept {
    if (distances_.count == 0) return;
    const auto report = [&](std::uint64_t rank, std::optional<Integer>& exact) {
      if (bias_ == 0) {
        exact = Integer(rank);
      } else {
        exact = Integer(static_cast<std::int64_t>(rank ^ bias_));
      }
      return distance_from(bias_, rank);
    };
    const double min = report(min_rank_, found.integer_min);
    const double max = report(max_rank_, found.integer_max);
    const auto wide = [](std::uint64_t high, std::uint64_t low) {
      return static_cast<double>(high) * 0x1p64 + static_cast<double>(low);
    };
    const double sum =
        sum_high_ < sign_bit ? wide(sum_high_, sum_low_) : -(wide(~sum_high_, ~sum_low_) + 1);
    found.min = min;
    found.max = max;
    found.mean = std::clamp(sum / static_cast<double>(distances_.count), min, max);
    found.std = distances_.deviation;
    found.zeros = zeros_;
  }

  /// The largest double that is no larger, which lies in the same bin of any histogram.
  double rounded_down(std::uint64_t integer) const noexcept {
    const bool is_negative = (integer & bias_) != 0;
    const auto width = static_cast<int>(std::bit_width(is_negative ? ~integer : integer));
    const auto lost =
        static_cast<unsigned>(std::max(width - std::numeric_limits<double>::digits, 0));
    return distance_from(bias_, (integer >> lost << lost) ^ bias_);
  }

 private:
  static constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63U;

  void add_to_sum(std::uint64_t high, std::uint64_t low) noexcept {
    sum_low_ += low;
    sum_high_ += high + (sum_low_ < low ? 1 : 0);
  }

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
