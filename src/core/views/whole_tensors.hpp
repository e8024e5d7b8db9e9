#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/data_type.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/view.hpp"

namespace onnxmap::detail {

/// A tensor as its users see it: one dense array.
struct WholeTensor {
  /// Its field path, if `known_as` is empty or means another tensor.
  std::string name;
  std::string_view known_as;  ///< As `AllTensors` gives it.
  DataType type{};
  std::vector<std::int64_t> dims;
  /// One tensor, one sparse tensor, or the chunks of a segmented one.
  std::vector<View> parts;
};

/// All at or below a message, in file order.
ONNXMAP_API std::vector<WholeTensor> whole_tensors(const View& root);

}  // namespace onnxmap::detail
