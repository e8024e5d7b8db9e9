#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "onnxmap/graph.hpp"
#include "onnxmap/node.hpp"
#include "views/name_hash.hpp"
#include "weights/weights.hpp"

// Which nodes read each weight.
namespace onnxmap::detail {

template <class Value>
using ByName = std::unordered_map<std::string_view, Value, NameHash>;

/// How a value comes from a weight, through operators that only pass it on.
struct Route {
  std::size_t weight = 0;
  /// The weight's own, or that of the last Identity on the way.
  std::string_view name{};
  bool is_converted = false;  ///< Cast, quantized or dequantized.
  bool is_moved = false;      ///< Transposed, reshaped or sliced.
  View gather{};              ///< The Gather that took rows of it.

  bool keeps_the_shape() const noexcept { return !is_moved && !gather.exists(); }
  bool is_direct() const noexcept { return keeps_the_shape() && !is_converted; }
};

struct Use : Route {
  NodeView node() const noexcept { return reader.as<NodeView>().value_or(NodeView()); }
  GraphView graph() const noexcept { return owner.as<GraphView>().value_or(GraphView()); }

  View reader{};
  View owner{};
  std::size_t input = 0;
};

/// For the weights that inference reads, and whose names are theirs alone. They must outlive it.
class Uses {
 public:
  Uses(const GraphView& graph, const Weights& weights);

  /// In file order.
  std::span<const Use> of(std::size_t weight) const noexcept { return uses_[weight]; }
  /// Null unless that value comes from one weight.
  const Route* route_to(std::string_view value) const;

 private:
  struct Known {
    Route route;
    bool is_current = true;  ///< No later subgraph has given the name another meaning.
    bool is_unique = true;
  };

  void visit(const NodeView& node, const View& graph, bool is_nested);

  ByName<Known> values_;
  std::vector<std::vector<Use>> uses_;
};

/// Its type, or nothing if its domain is neither ONNX's nor ONNX Runtime's.
std::string_view operator_of(const NodeView& node) noexcept;
std::int64_t integer_attribute(const NodeView& node, std::string_view name, std::int64_t fallback);
/// Whether the reader computes `x @ weight`, in floats or quantized.
bool is_right_matrix(const Use& use);

}  // namespace onnxmap::detail
