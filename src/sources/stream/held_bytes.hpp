#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "onnxmap/bytes.hpp"

namespace onnxmap::stream {

/// Stretches of a stream, joined, that still know where they came from.
class HeldBytes {
 public:
  std::size_t size() const noexcept { return bytes_.size(); }
  std::size_t footprint() const noexcept { return size() + stretches_.size() * sizeof(Stretch); }
  Bytes from(std::size_t position) const noexcept { return Bytes(bytes_).subspan(position); }
  std::byte& operator[](std::size_t position) noexcept { return bytes_[position]; }

  void append(Bytes more, std::uint64_t offset) {
    if (stretches_.empty() || stretches_.back().offset_at(size()) != offset) {
      stretches_.push_back({size(), offset});
    }
    bytes_.insert(bytes_.end(), more.begin(), more.end());
  }

  void truncate(std::size_t new_size) {
    bytes_.resize(new_size);
    while (!stretches_.empty() && stretches_.back().position >= new_size) stretches_.pop_back();
  }

  /// One past the offset of the byte before `position`. A message thus starts where its head ends,
  /// even if its first records are gone.
  std::uint64_t offset_at(std::size_t position) const noexcept {
    const auto later = std::ranges::lower_bound(stretches_, position, {}, &Stretch::position);
    return later == stretches_.begin() ? 0 : later[-1].offset_at(position);
  }

 private:
  struct Stretch {
    std::uint64_t offset_at(std::size_t at) const noexcept { return offset + (at - position); }

    std::size_t position;
    std::uint64_t offset;
  };

  std::vector<std::byte> bytes_;
  std::vector<Stretch> stretches_;
};

}  // namespace onnxmap::stream
