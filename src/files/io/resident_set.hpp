#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "io/region.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"

namespace onnxmap::io {

/// Tracks the pages that one reader may have mapped, and releases them all when they pass a budget,
/// and at the end. The regions must outlive it.
class ONNXMAP_API ResidentSet {
 public:
  explicit ResidentSet(std::size_t budget) noexcept;
  ResidentSet(const ResidentSet&) = delete;
  ResidentSet& operator=(const ResidentSet&) = delete;
  ~ResidentSet() { release(); }

  /// Counts `part`, which is about to be read or just was. Earlier parts may be released for it.
  void touch(const Region& region, Bytes part);
  void release() noexcept;

 private:
  struct Stretch {
    const Region* region;
    const std::byte* begin;
    const std::byte* end;
  };

  std::vector<Stretch> stretches_;
  std::size_t budget_;
  std::size_t total_ = 0;
};

/// The same for walks that touch a region here and there, from any number of threads. A race only
/// makes it release a little early or late.
class ONNXMAP_API ResidentPlaces {
 public:
  /// `to` is about to be read. Coming back to a place that is still mapped costs nothing.
  void note(const Region& region, const std::byte* to) noexcept;

 private:
  std::array<std::atomic<std::uintptr_t>, 4> places_{};
};

}  // namespace onnxmap::io
