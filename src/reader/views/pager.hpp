#pragma once

#include <algorithm>
#include <cstddef>

#include "views/source.hpp"

namespace onnxmap::detail {

/// In a skip of this much, readahead would fetch more of the payload than of what follows it.
inline constexpr std::ptrdiff_t long_skip = std::ptrdiff_t{128} << 10U;

/// A walk over dense structure tells its source where it is this often, so that pages can go.
inline constexpr std::ptrdiff_t resident_step = std::ptrdiff_t{1} << 20U;

/// Steers readahead during one forward walk. Skipping from header to header wants none, dense
/// structure wants it all, and so does whoever reads the weights afterwards.
class Pager {
 public:
  /// `free_skips` pass without a system call, for walks that seldom make more.
  Pager(const Source& source, const std::byte* start, unsigned free_skips) noexcept
      : source_(&source), free_skips_(free_skips) {
    run_freely_from(start);
  }
  Pager(const Pager&) = delete;
  Pager& operator=(const Pager&) = delete;
  ~Pager() { restore(); }

  void skipped_to(const std::byte* at) noexcept {
    source_->note_place(at);
    if (free_skips_ > 0) {
      --free_skips_;
      return;
    }
    if (!skipping_) source_->payloads().note_skipping(true);
    skipping_ = true;
    horizon_ = at + std::min(long_skip, source_->root().end - at);
  }

  void reached(const std::byte* at) noexcept {
    if (at >= horizon_) [[unlikely]] {
      restore();
      source_->note_place(at);
      run_freely_from(at);
    }
  }

  /// How far a loop may run toward `end` without calling `reached`.
  const std::byte* horizon(const std::byte* end) const noexcept { return std::min(end, horizon_); }

 private:
  void restore() noexcept {
    if (skipping_) source_->payloads().note_skipping(false);
    skipping_ = false;
  }

  void run_freely_from(const std::byte* at) noexcept {
    horizon_ = source_->root().end;
    if (source_->follows_walks() && horizon_ - at > resident_step) {
      horizon_ = at + resident_step;
    }
  }

  const Source* source_;
  const std::byte* horizon_ = nullptr;
  unsigned free_skips_;
  bool skipping_ = false;
};

}  // namespace onnxmap::detail
