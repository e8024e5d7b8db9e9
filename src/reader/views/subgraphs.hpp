#pragma once

#include <string_view>
#include <vector>

#include "onnxmap/attribute.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/graph.hpp"
#include "onnxmap/node.hpp"

// One level at a time, for work that keeps track of scopes. `Walk` goes to every depth.
namespace onnxmap::detail {

/// Calls `visit` with `g` if it is there, and then with each of `graphs`, whatever the attribute's
/// declared type.
template <class Visit>
void for_each_subgraph(const AttributeView& attribute, Visit visit) {
  if (attribute.has_g()) visit(attribute.g());
  for (const GraphView graph : attribute.graphs()) visit(graph);
}

template <class Visit>
void for_each_subgraph(const NodeView& node, Visit visit) {
  for (const AttributeView attribute : node.attribute()) for_each_subgraph(attribute, visit);
}

/// The names that the node's subgraphs read but do not define: each once for each subgraph.
ONNXMAP_API std::vector<std::string_view> captures_of(const NodeView& node);

/// Its inputs, and then its captures. An omitted input has the empty name.
template <class Visit>
void for_each_name_read(const NodeView& node, Visit visit) {
  for (const std::string_view input : node.input()) visit(input);
  for (const std::string_view name : captures_of(node)) visit(name);
}

/// All of this graph's, through its index.
std::vector<TensorView> initializers_named(const GraphView& graph, std::string_view name);

}  // namespace onnxmap::detail
