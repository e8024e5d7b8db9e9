#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "onnxmap/data_type.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/node.hpp"
#include "onnxmap/view.hpp"
#include "views/walk.hpp"

// Which tensors are a model's weights, and what they are called.
namespace onnxmap::detail {

/// Whether to take the lists of floats of other operators than Constant, such as a linear model's
/// coefficients. They have no names, so only another model has a place for them.
enum class OperatorLists : std::uint8_t { leave, take };

/// Stops at each message that stores weights: every tensor, and every attribute that holds a
/// Constant's value in no tensor. `tensor_of` takes either.
class ONNXMAP_API WeightWalk : public Walk {
 public:
  explicit WeightWalk(const View& root, OperatorLists lists = OperatorLists::leave)
      : Walk(root, set_of(MessageType::tensor, MessageType::attribute)), lists_(lists) {}

  bool next_holder();

  /// As `AllTensors` gives it. Empty for an operator's list.
  std::string_view name() const noexcept { return name_; }
  bool is_at_a_constant() const noexcept { return is_at_a_constant_; }

 private:
  OperatorLists lists_;
  std::string_view name_;
  bool is_at_a_constant_ = false;
};

/// A weight as its users see it: one dense array.
struct ONNXMAP_API Weight {
  /// Its field path, if `known_as` is empty or means another weight.
  std::string_view name() const noexcept { return path.empty() ? known_as : path; }
  std::vector<std::int64_t> dims() const;

  std::string_view known_as;  ///< As `AllTensors` gives it.
  DataType type{};
  /// One tensor, one sparse tensor, the chunks of a segmented one, or an attribute.
  std::vector<View> parts;

  /// It is an initializer or a Constant's value, outside functions.
  bool is_a_graphs_value = false;
  /// It is that, dense, and in no training graph: what inference reads by name.
  bool is_for_inference = false;
  /// The attribute whose graph that is, such as `then_branch`. Empty outside subgraphs.
  std::string_view branch{};

  /// Its depth, its graph's place, and whether it is a Constant. The last two only for inference.
  std::tuple<std::size_t, std::uint64_t, bool> rank{};
  bool has_namesake = false;
  bool keeps_its_name = true;
  std::string path{};

  /// Where it stands, in words that another model's order of nodes, attributes, functions and
  /// initializers does not change. Exported files hold it, so the wording must stay.
  std::string site{};
};

/// In file order.
using Weights = std::vector<Weight>;

struct WeightSearch {
  OperatorLists lists = OperatorLists::leave;
  bool with_sites = true;
};

/// All at or below a message. Where a name repeats, a weight for inference keeps it: that of the
/// outermost graph, and of those equally deep the first. Within a graph the last does, as in ONNX
/// Runtime. Failing that, the outermost and last of the rest keeps it.
ONNXMAP_API Weights find_weights(const View& root, const WeightSearch& search = {});

// Weights that a model has, but in no tensor.

/// The location of the compiled engine that one of ONNX Runtime's EPContext nodes loads from a
/// file.
ONNXMAP_API std::optional<std::string_view> engine_file_of(const NodeView& node);

/// The length of a Constant's `value_floats` or `value_ints`. Zero for any other node.
ONNXMAP_API std::uint64_t constant_list_size(const NodeView& node) noexcept;

}  // namespace onnxmap::detail
