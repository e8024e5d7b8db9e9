#pragma once

#include <string_view>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/graph.hpp"
#include "onnxmap/view.hpp"

// Which tensor a name means. Names may repeat, across subgraphs and even within one graph.
namespace onnxmap::detail {

struct Weight {
  std::string_view name;  ///< A Constant's value goes by the node's output.
  View holder;            ///< A tensor, or an attribute with a plain value: see `tensor_of`.
};

/// The dense initializers and the Constants' values of a graph and its subgraphs.
struct WeightNames {
  /// One for each name, outer graphs first. The outermost graph has the name, and of those equally
  /// deep the first. Within it the last tensor does, as in ONNX Runtime.
  std::vector<Weight> named;
  /// The rest, which go by their field paths.
  std::vector<View> hidden;
};

ONNXMAP_API WeightNames name_weights(const GraphView& graph);

/// All of this graph's, through its index.
std::vector<TensorView> initializers_named(const GraphView& graph, std::string_view name);

}  // namespace onnxmap::detail
