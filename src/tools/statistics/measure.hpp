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

/// A report may note a tensor that makes no sense, or whose file is missing, but not a failed read.
ONNXMAP_API Result<void> require_reads_succeeded(std::span<const View> tensors,
                                                 std::span<const Result<Statistics>> found);

}  // namespace onnxmap::measuring
