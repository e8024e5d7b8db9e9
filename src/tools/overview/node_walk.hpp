#pragma once

#include <functional>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/model_view.hpp"

namespace onnxmap::overview {

/// Takes nodes and functions as they close: each after every node inside it, which is the order of
/// a forward-only stream. A view and its field path last only for the call.
class ONNXMAP_API NodeSink {
 public:
  /// Only `walk_nodes` also tells of each before any node inside it.
  virtual void open_node(const NodeView& /*node*/, std::string_view /*path*/) {}
  virtual void open_function(const FunctionView& /*function*/, std::string_view /*path*/) {}

  virtual void add_node(const NodeView& node, std::string_view path) = 0;
  virtual void add_function(const FunctionView& function, std::string_view path) = 0;

 protected:
  ~NodeSink() = default;
};

/// Feeds every node and function of a model, in file order.
ONNXMAP_API void walk_nodes(const ModelView& model, NodeSink& sink);

}  // namespace onnxmap::overview
