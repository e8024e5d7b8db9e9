#pragma once

#include <algorithm>
#include <cmath>

#include "onnxmap/diff.hpp"

namespace onnxmap::diffing {

/// How close two tensors are as whole vectors.
class Closeness {
 public:
  /// Finite numbers, and their difference, which may be more exact than `x - y`.
  void add(double x, double y, double gap) noexcept {
    if (const double size = std::max(std::abs(x), std::abs(y)); size > largest_) rescale(size);
    x *= scale_;
    y *= scale_;
    gap = std::isinf(gap) ? x - y : gap * scale_;
    recent_.add({x * x, y * y, x * y, gap * gap}, 1);
    if (++recent_count_ == block_length) settle();
  }

  void report_to(ValueDifference& found) noexcept {
    settle();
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

  /// Short sums go into the long one, so that little is lost over billions of elements.
  static constexpr unsigned block_length = 1U << 15U;

  void settle() noexcept {
    all_.add(recent_, 1);
    recent_ = {};
    recent_count_ = 0;
  }

  /// Keeps the numbers near 1, where squares neither overflow nor vanish.
  void rescale(double size) noexcept {
    settle();
    const double scale = std::ldexp(1.0, -std::clamp(std::ilogb(size), -1000, 1000));
    Sums rescaled;
    rescaled.add(all_, (scale / scale_) * (scale / scale_));
    all_ = rescaled;
    scale_ = scale;
    largest_ = 2 * size;
  }

  Sums all_;
  Sums recent_;
  unsigned recent_count_ = 0;
  double scale_ = 0x1p1000;
  double largest_ = 0;
};

}  // namespace onnxmap::diffing
