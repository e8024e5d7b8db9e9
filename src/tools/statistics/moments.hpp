#pragma once

#include <cstdint>
#include <span>

#include "cpu/float_sums.hpp"
#include "onnxmap/detail/api.hpp"

namespace onnxmap::measuring {

/// The range, mean and deviation of some finite numbers. It keeps no sum, which could overflow, or
/// grow until further numbers are lost in its rounding.
struct ONNXMAP_API Moments {
  static Moments of(std::span<const double> finite) noexcept;
  static Moments of(const platform::FloatSums& sums) noexcept;

  void merge(const Moments& other) noexcept;

  std::uint64_t count = 0;
  std::uint64_t zeros = 0;
  double min = 0;
  double max = 0;
  double mean = 0;
  double deviation = 0;
};

}  // namespace onnxmap::measuring
