#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace onnxmap::detail {

/// A range of indices along each axis.
struct Box {
  struct Side {
    std::uint64_t begin = 0;
    std::uint64_t length = 0;
  };

  std::uint64_t count() const noexcept {
    std::uint64_t product = 1;
    for (const Side& side : sides) product *= side.length;
    return product;
  }

  /// The index of the first element.
  std::vector<std::uint64_t> corner() const {
    std::vector<std::uint64_t> index;
    index.reserve(sides.size());
    for (const Side& side : sides) index.push_back(side.begin);
    return index;
  }

  /// Counts on along the first `axes`, the last of them fastest. False after the end.
  bool advance(std::vector<std::uint64_t>& index, std::size_t axes) const noexcept {
    while (axes-- != 0) {
      if (++index[axes] < sides[axes].begin + sides[axes].length) return true;
      index[axes] = sides[axes].begin;
    }
    return false;
  }

  std::vector<Side> sides;
};

}  // namespace onnxmap::detail
