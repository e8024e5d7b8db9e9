#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "onnxmap/data_type.hpp"
#include "onnxmap/extract.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"
#include "write/plan.hpp"

namespace onnxmap::extraction {

/// A tensor as its users see it: one dense array.
struct WholeTensor {
  std::string name;
  DataType type{};
  std::vector<std::int64_t> dims;
  /// One tensor, one sparse tensor, or the chunks of a segmented one.
  std::vector<View> parts;
};

/// In file order.
std::vector<WholeTensor> choose_tensors(const View& root, const ExtractOptions& options);

/// Holds the sparse ones, all together, to the limit on a dense form.
Result<void> require_dense_limit(const std::vector<WholeTensor>& tensors);

/// Adds the elements in `raw_data` layout.
Result<void> add_elements(write::Plan& plan, const WholeTensor& tensor);

}  // namespace onnxmap::extraction
