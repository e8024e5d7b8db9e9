#pragma once

#include <optional>
#include <span>
#include <vector>

#include "onnxmap/diff.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"

namespace onnxmap::diffing {

bool have_comparable_types(DataType before, DataType after);
/// Whether the elements line up one to one, and can be subtracted.
bool have_comparable_values(const TensorView& before, const TensorView& after);

/// Reads both lists of such tensors in step, in bounded memory. A pair that cannot be read gives
/// its error.
std::vector<Result<ValueDifference>> compare_values(std::span<const View> before,
                                                    std::span<const View> after,
                                                    const Progress& progress,
                                                    const std::optional<Tolerance>& tolerance = {});

}  // namespace onnxmap::diffing
