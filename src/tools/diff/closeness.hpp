#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>

#include "onnxmap/diff.hpp"

namespace onnxmap::diffing {

/// Any element, exactly. Only a 64-bit integer can have a `rest`.
struct Number {
  double nearest;
  double rest;
};

inline double gap_between(Number x, Number y) noexcept {
  return (x.nearest - y.nearest) + (x.rest - y.rest);
}

/// How close two tensors are as whole vectors, of the numbers that are finite on both sides.
class Closeness {
 public:
  /// Each call's sums are added up apart, so that little is lost over billions of elements.
  void add(std::span<const Number> before, std::span<const Number> after) noexcept {
    Sums sums = sums_of(before, after);
    // A number that is not finite, or a scale that does not suit, shows in the size.
    const double size = sums.before + sums.after;
    const bool is_sound = size > 0x1p-200 && size < 0x1p200;
    if (!is_sound) sums = careful_sums_of(before, after);
    all_.add(sums, 1);
  }

  void report_to(ValueDifference& found) const noexcept {
    found.relative_error = all_.gaps == 0 ? 0 : std::sqrt(all_.gaps) / std::sqrt(all_.before);
    if (all_.before == 0 || all_.after == 0) return;
    const double cosine = all_.products / std::sqrt(all_.before) / std::sqrt(all_.after);
    found.cosine_similarity = std::clamp(cosine, -1.0, 1.0);
  }

 private:
  /// Of squares, but for the products.
  struct Sums {
    void add(const Sums& more, double factor) noexcept {
      before += more.before * factor;
      after += more.after * factor;
      products += more.products * factor;
      gaps += more.gaps * factor;
    }

    double before = 0;
    double after = 0;
    double products = 0;
    double gaps = 0;
  };

  Sums sums_of(std::span<const Number> before, std::span<const Number> after) const noexcept {
    Sums sums;
    for (std::size_t i = 0; i < before.size(); ++i) sums.add(terms_of(before[i], after[i]), 1);
    return sums;
  }

  Sums careful_sums_of(std::span<const Number> before, std::span<const Number> after) noexcept {
    const auto counts = [&](std::size_t i) {
      return std::isfinite(before[i].nearest) && std::isfinite(after[i].nearest);
    };
    double largest = 0;
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (!counts(i)) continue;
      largest = std::max({largest, std::abs(before[i].nearest), std::abs(after[i].nearest)});
    }
    if (largest != 0) rescale(largest);
    Sums sums;
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (counts(i)) sums.add(terms_of(before[i], after[i]), 1);
    }
    return sums;
  }

  Sums terms_of(Number before, Number after) const noexcept {
    const Number x{before.nearest * scale_, before.rest * scale_};
    const Number y{after.nearest * scale_, after.rest * scale_};
    const double gap = gap_between(x, y);
    return {x.nearest * x.nearest, y.nearest * y.nearest, x.nearest * y.nearest, gap * gap};
  }

  /// Brings the largest numbers so far near 1, where squares neither overflow nor vanish.
  void rescale(double largest) noexcept {
    const double scale = std::ldexp(1.0, -std::clamp(std::ilogb(largest), -1000, 1000));
    const bool is_first = all_.before + all_.after == 0;
    if (!is_first && scale >= scale_) return;
    const Sums before = std::exchange(all_, {});
    if (!is_first) all_.add(before, (scale / scale_) * (scale / scale_));
    scale_ = scale;
  }

  Sums all_;
  /// A power of two that each number is multiplied by.
  double scale_ = 1;
};

}  // namespace onnxmap::diffing
