#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/data_type.hpp"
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

/// In file order. `select` may be empty.
std::vector<WholeTensor> choose_tensors(const View& root,
                                        const std::function<bool(std::string_view)>& select);

/// Adds the elements in `raw_data` layout.
Result<void> add_elements(write::Plan& plan, const WholeTensor& tensor);

}  // namespace onnxmap::extraction
