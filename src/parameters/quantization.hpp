#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "onnxmap/data_type.hpp"
#include "onnxmap/view.hpp"
#include "parameters/uses.hpp"
#include "weights/weights.hpp"

namespace onnxmap::detail {

using Dims = std::vector<std::int64_t>;

/// The numbers in a stored tensor, laid over a quantized weight.
struct Grid {
  bool operator==(const Grid&) const = default;

  View tensor{};
  /// How many numbers on each step along an axis leads. Zero repeats them.
  std::vector<std::uint64_t> strides{};
  /// If set, the tensor is bytes that hold numbers of this width, lowest bits first.
  unsigned packed_bits = 0;
};

/// Every operator's rule in one form: an element is `(code - zero point) * scale`.
struct Quantization {
  bool operator==(const Quantization&) const = default;

  Dims dims{};  ///< Of the codes, unpacked.
  DataType type{};
  Grid codes{};
  /// These two take one step for each block.
  Grid scales{};
  Grid zero_points{};
  /// How many elements along each axis share a scale.
  std::vector<std::uint64_t> blocks{};
  float default_zero_point = 0;

  /// One number that multiplies every scale.
  View factor{};
  /// For each element of a row, the number of its block.
  View groups{};
  /// MatMulBnb4's: what each code stands for. Codes then come highest bits first, and blocks run on
  /// from one row into the next.
  const std::array<float, 16>* table = nullptr;
};

struct QuantizedWeight {
  Quantization rule;
  /// The weights that hold its scales and the like, in the order of `Parameter::tensors`.
  std::vector<std::size_t> parts{};
  /// The quantizer swapped the last two axes.
  bool is_transposed = false;
};

bool can_be_codes(DataType type);

/// Nothing unless its readers dequantize the weight, all by one rule that fits its shapes.
std::optional<QuantizedWeight> find_quantization(std::size_t weight, const Weights& weights,
                                                 const Uses& uses);

/// Whether the reader takes it as a scale or a zero point.
bool is_scale_or_zero_point(const Use& use);

}  // namespace onnxmap::detail
