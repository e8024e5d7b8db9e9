#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "onnxmap/diff.hpp"
#include "onnxmap/parameters.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"

namespace onnxmap::diffing {

bool have_comparable_types(DataType before, DataType after);
/// Whether the elements line up one to one, and can be subtracted.
bool have_comparable_values(const TensorView& before, const TensorView& after);

/// A tensor, or a parameter whose elements must be worked out from it.
struct Comparand {
  View tensor;
  const Parameter* computed = nullptr;
};

/// Reads both lists in step, in bounded memory. A pair that cannot be read gives its error.
std::vector<Result<ValueDifference>> compare_values(std::span<const Comparand> before,
                                                    std::span<const Comparand> after,
                                                    const Progress& progress,
                                                    const std::optional<Tolerance>& tolerance = {});

/// For ordering. A NaN or an infinity on one side alone is worse than a start from all zeros.
inline bool is_worse(const ValueDifference& a, const ValueDifference& b) noexcept {
  const auto badness = [](const ValueDifference& values) {
    return std::pair(values.relative_error,
                     values.nan_mismatches != 0 || std::isinf(values.max_abs_difference));
  };
  return badness(a) > badness(b);
}

}  // namespace onnxmap::diffing
