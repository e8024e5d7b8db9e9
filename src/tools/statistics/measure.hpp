#pragma once

#include <functional>
#include <span>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/statistics.hpp"
#include "onnxmap/weight_stream.hpp"

namespace onnxmap::measuring {

/// One pass over the data of any tensors. A complex element counts as its two parts, and strings
/// give `type_mismatch`. `also` is shown each chunk, for other work in the same pass.
ONNXMAP_API std::vector<Result<Statistics>> measure(
    std::span<const View> tensors, const StatisticsOptions& options,
    const std::function<void(const WeightChunk&)>& also = {});

}  // namespace onnxmap::measuring
