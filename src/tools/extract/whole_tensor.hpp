#pragma once

#include <vector>

#include "onnxmap/extract.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"
#include "views/whole_tensors.hpp"
#include "write/plan.hpp"

namespace onnxmap::extraction {

using detail::WholeTensor;

/// In file order.
std::vector<WholeTensor> choose_tensors(const View& root, const ExtractOptions& options);

/// Holds the sparse ones, all together, to the limit on a dense form.
Result<void> require_dense_limit(const std::vector<WholeTensor>& tensors);

/// Adds the elements in `raw_data` layout.
Result<void> add_elements(write::Plan& plan, const WholeTensor& tensor);

}  // namespace onnxmap::extraction
