#include "views/subgraphs.hpp"

#include "views/name_table.hpp"

namespace onnxmap {

namespace {

/// Adds the names that a subgraph reads but does not define.
void add_free_names(const GraphView& graph, std::vector<std::string_view>& captured) {
  detail::NameTable known;
  for (const NodeView node : graph.node()) {
    for (const std::string_view output : node.output()) known.insert(output);
  }
  for (const ValueInfoView input : graph.input()) known.insert(input.name());
  for (const TensorView tensor : graph.initializer()) known.insert(tensor.name());
  for (const SparseTensorView sparse : graph.sparse_initializer()) {
    known.insert(sparse.values().name());
  }
  const auto read = [&](std::string_view name) {
    if (known.is_new(name)) captured.push_back(name);
  };
  for (const NodeView node : graph.node()) detail::for_each_name_read(node, read);
  for (const ValueInfoView output : graph.output()) read(output.name());
}

}  // namespace

std::vector<std::string_view> detail::captures_of(const NodeView& node) {
  std::vector<std::string_view> captured;
  for_each_subgraph(node, [&](const GraphView& graph) { add_free_names(graph, captured); });
  return captured;
}

std::vector<GraphView> NodeView::subgraphs() const {
  std::vector<GraphView> graphs;
  detail::for_each_subgraph(*this, [&](const GraphView& graph) { graphs.push_back(graph); });
  return graphs;
}

}  // namespace onnxmap
