#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>

#include "onnxmap/diff.hpp"

namespace onnxmap::diffing {

/// Any element, exactly. Only a 64-bit integer can have a `rest`.
struct Number {
  double nearest;
  double rest;
};

/// NaN is the same as NaN, and -0 is not the same as 0.
inline bool is_same_number(Number x, Number y) noexcept {
  if (x.nearest != y.nearest) return std::isnan(x.nearest) && std::isnan(y.nearest);
  return x.rest == y.rest && std::signbit(x.nearest) == std::signbit(y.nearest);
}

inline double gap_between(Number x, Number y) noexcept {
  return (x.nearest - y.nearest) + (x.rest - y.rest);
}

/// How close two tensors are as whole vectors. What is not finite, and is the same on both sides,
/// is left out.
class Closeness {
 public:
  /// Only doubles have squares that can overflow or vanish.
  explicit Closeness(bool has_doubles) noexcept : has_doubles_(has_doubles) {}

  /// Each call's sums are added up apart, so that little is lost over billions of elements.
  void add(std::span<const Number> before, std::span<const Number> after) noexcept {
    if (!has_doubles_) {
      Sums sums;
      for (std::size_t i = 0; i < before.size(); ++i) {
        sums.add(before[i].nearest, after[i].nearest, gap_between(before[i], after[i]));
      }
      if (std::isfinite(sums.before + sums.after)) return add(sums, {});
    }
    add_with_care(before, after);
  }

  void report_to(ValueDifference& found) const noexcept {
    if (is_infinitely_far_) {
      found.relative_error = std::numeric_limits<double>::infinity();
      return;
    }
    // The exponents of sums of squares are even.
    if (gaps_.factor != 0) {
      found.relative_error = std::ldexp(std::sqrt(gaps_.factor) / std::sqrt(before_.factor),
                                        (gaps_.exponent - before_.exponent) / 2);
    }
    if (before_.factor == 0 || after_.factor == 0) return;
    const double cosine =
        std::ldexp(products_.factor / std::sqrt(before_.factor) / std::sqrt(after_.factor),
                   products_.exponent - (before_.exponent + after_.exponent) / 2);
    found.cosine_similarity = std::clamp(cosine, -1.0, 1.0);
  }

 private:
  /// Of squares, but for the products.
  struct Sums {
    void add(double x, double y, double gap) noexcept {
      before += x * x;
      after += y * y;
      products += x * y;
      gaps += gap * gap;
    }

    double before = 0;
    double after = 0;
    double products = 0;
    double gaps = 0;
  };

  /// The powers of two that the numbers in some sums were divided by.
  struct Exponents {
    int before = 0;
    int after = 0;
    int gaps = 0;
  };

  /// `factor * 2^exponent`, which may be beyond any double.
  struct Total {
    void add(double more, int its_exponent) noexcept {
      if (more == 0) return;
      const int common = factor == 0 ? its_exponent : std::max(exponent, its_exponent);
      factor = std::ldexp(factor, exponent - common) + std::ldexp(more, its_exponent - common);
      exponent = common;
    }

    double factor = 0;
    int exponent = 0;
  };

  void add(const Sums& sums, Exponents exponents) noexcept {
    before_.add(sums.before, 2 * exponents.before);
    after_.add(sums.after, 2 * exponents.after);
    products_.add(sums.products, exponents.before + exponents.after);
    gaps_.add(sums.gaps, 2 * exponents.gaps);
  }

  /// Brings the largest of each side, and the largest gap, near 1.
  void add_with_care(std::span<const Number> before, std::span<const Number> after) noexcept {
    const auto counts = [&](std::size_t i) {
      return std::isfinite(before[i].nearest) && std::isfinite(after[i].nearest);
    };
    double largest_x = 0;
    double largest_y = 0;
    double largest_gap = 0;
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (!counts(i)) {
        is_infinitely_far_ |= !is_same_number(before[i], after[i]);
        continue;
      }
      largest_x = std::max(largest_x, std::abs(before[i].nearest));
      largest_y = std::max(largest_y, std::abs(after[i].nearest));
      largest_gap = std::max(largest_gap, std::abs(gap_between(before[i], after[i])));
    }
    const auto exponent_of = [](double size) {
      return std::ilogb(std::clamp(size, 0x1p-1000, 0x1p1000));
    };
    const Exponents exponents{exponent_of(largest_x), exponent_of(largest_y),
                              exponent_of(largest_gap)};
    const double x_scale = std::ldexp(1.0, -exponents.before);
    const double y_scale = std::ldexp(1.0, -exponents.after);
    const double gap_scale = std::ldexp(1.0, -exponents.gaps);
    Sums sums;
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (!counts(i)) continue;
      const double x = before[i].nearest;
      const double y = after[i].nearest;
      const double gap = gap_between(before[i], after[i]);
      sums.add(x * x_scale, y * y_scale,
               std::isinf(gap) ? x * gap_scale - y * gap_scale : gap * gap_scale);
    }
    add(sums, exponents);
  }

  bool has_doubles_;
  bool is_infinitely_far_ = false;
  Total before_;
  Total after_;
  Total products_;
  Total gaps_;
};

}  // namespace onnxmap::diffing
