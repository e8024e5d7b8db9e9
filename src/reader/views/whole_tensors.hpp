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
  /// One tensor, one sparse tensor, the chunks of a segmented one, or an attribute with a plain
  /// value, which `tensor_of` takes.
  std::vector<View> parts;

  /// Where it stands, in words that another model's order of nodes, attributes, functions and
  /// initializers does not change. Exported files hold it, so the wording must stay.
  std::string site{};
  /// Another tensor of the model is known by the same name.
  bool has_namesake = false;
  /// It is an initializer or a Constant's value, outside functions.
  bool is_a_graphs_value = false;
  /// The attribute whose graph that is, such as `then_branch`. Empty outside subgraphs.
  std::string_view branch{};
};

/// Whether to take the lists of floats of other operators than Constant, such as a linear model's
/// coefficients. They have no names, so only another model has a place for them.
enum class OperatorLists : std::uint8_t { leave, take };

/// Every tensor and Constant's value at or below a message, in file order.
ONNXMAP_API std::vector<WholeTensor> whole_tensors(const View& root,
                                                   OperatorLists lists = OperatorLists::leave);

}  // namespace onnxmap::detail
