#pragma once

#include <span>

#include "onnxmap/parameters.hpp"
#include "onnxmap/result.hpp"
#include "write/plan.hpp"

namespace onnxmap::extraction {

/// Holds the sparse ones, all together, to the limit on a dense form.
Result<void> require_dense_limit(std::span<const Parameter> tensors);

/// Adds the elements in `raw_data` layout.
Result<void> add_elements(write::Plan& plan, const Parameter& tensor);

}  // namespace onnxmap::extraction
