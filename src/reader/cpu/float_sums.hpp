#pragma once

#include <cstddef>

#include "onnxmap/detail/api.hpp"

// Sums over little-endian floats, in vector instructions. As with the other kernels, each does a
// multiple of 16 elements, which may be none, and the caller's portable code does the rest.
namespace onnxmap::platform {

/// The sums are in `double`, and of each finite element's distance from the first. That keeps the
/// deviation of numbers that lie close together from being rounded away.
struct FloatSums {
  std::size_t count = 0;  ///< How many elements it did.
  std::size_t finite = 0;
  std::size_t nan = 0;
  std::size_t zeros = 0;
  double min = 0;
  double max = 0;
  double first = 0;
  double distances = 0;
  double squared_distances = 0;
};

/// `count` is at most 65,536.
ONNXMAP_API FloatSums sum_float32_blocks(const std::byte* in, std::size_t count) noexcept;
ONNXMAP_API FloatSums sum_float16_blocks(const std::byte* in, std::size_t count) noexcept;

}  // namespace onnxmap::platform
