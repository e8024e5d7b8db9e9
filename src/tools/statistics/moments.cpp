#include "statistics/moments.hpp"

#include <algorithm>
#include <cmath>

namespace onnxmap::measuring {

namespace {

/// From the sums of the numbers' distances from `origin`, and of their squares.
void set_center(Moments& moments, double origin, double distances, double squares) noexcept {
  const auto count = static_cast<double>(moments.count);
  const double offset = distances / count;
  moments.mean = origin + offset;
  moments.deviation = std::sqrt(std::max(squares / count - offset * offset, 0.0));
}

}  // namespace

Moments Moments::of(std::span<const double> finite) noexcept {
  if (finite.empty()) return {};
  Moments moments{.count = finite.size(), .min = finite[0], .max = finite[0]};
  for (const double number : finite) {
    moments.min = std::min(moments.min, number);
    moments.max = std::max(moments.max, number);
    moments.zeros += number == 0 ? 1 : 0;
  }
  // A power of two brings the numbers near 1, exactly, where squares neither overflow nor vanish.
  const int exponent = std::ilogb(std::max({-moments.min, moments.max, 0x1p-1000}));
  const double scale = std::ldexp(1.0, -std::min(exponent, 1000));
  const double origin = finite[0] * scale;
  double distances = 0;
  double squares = 0;
  for (const double number : finite) {
    const double distance = number * scale - origin;
    distances += distance;
    squares += distance * distance;
  }
  set_center(moments, origin, distances, squares);
  moments.mean = std::clamp(moments.mean / scale, moments.min, moments.max);
  moments.deviation /= scale;
  return moments;
}

Moments Moments::of(const platform::FloatSums& sums) noexcept {
  if (sums.finite == 0) return {};
  Moments moments{.count = sums.finite, .zeros = sums.zeros, .min = sums.min, .max = sums.max};
  set_center(moments, sums.first, sums.distances, sums.squared_distances);
  return moments;
}

// The variance of the whole is that within the parts, plus that between their means.
void Moments::merge(const Moments& other) noexcept {
  if (other.count == 0) return;
  if (count == 0) {
    *this = other;
    return;
  }
  const auto total = static_cast<double>(count + other.count);
  const double own_share = static_cast<double>(count) / total;
  const double other_share = static_cast<double>(other.count) / total;
  const double half_gap = other.mean / 2 - mean / 2;  // The whole one may overflow.
  if (const double unit = std::max({deviation, other.deviation, std::abs(half_gap)}); unit != 0) {
    const auto squared = [unit](double length) { return (length / unit) * (length / unit); };
    deviation =
        unit * std::sqrt(own_share * squared(deviation) + other_share * squared(other.deviation) +
                         4 * own_share * other_share * squared(half_gap));
  }
  mean = (mean + half_gap * other_share) + half_gap * other_share;
  min = std::min(min, other.min);
  max = std::max(max, other.max);
  count += other.count;
  zeros += other.zeros;
}

}  // namespace onnxmap::measuring
