#pragma once

#include "onnxmap/result.hpp"
#include "weights/weights.hpp"
#include "write/plan.hpp"

namespace onnxmap::extraction {

using detail::Weight;
using detail::Weights;

/// Holds the sparse ones, all together, to the limit on a dense form.
Result<void> require_dense_limit(const Weights& tensors);

/// Adds the elements in `raw_data` layout.
Result<void> add_elements(write::Plan& plan, const Weight& tensor);

}  // namespace onnxmap::extraction
