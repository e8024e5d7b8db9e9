#include "views/subgraphs.hpp"

#include <cstddef>
#include <cstdint>
#include <unordered_set>

#include "views/name_hash.hpp"

namespace onnxmap {

namespace {

/// Keeps its hash, since a set that hashed a name again after the file changed would corrupt
/// itself.
struct HashedName {
  explicit HashedName(std::string_view name) noexcept
      : text(name), hash(detail::NameHash()(name)) {}
  bool operator==(const HashedName& other) const noexcept {
    return hash == other.hash && text == other.text;
  }

  std::string_view text;
  std::uint64_t hash;
};

struct KeptHash {
  std::size_t operator()(const HashedName& name) const noexcept {
    return static_cast<std::size_t>(name.hash);
  }
};

using NameSet = std::unordered_set<HashedName, KeptHash>;

void add_captures(const NodeView& node, NameSet& captured);

/// Adds the names that a subgraph reads but does not define.
void add_free_names(const GraphView& graph, NameSet& captured) {
  NameSet read;
  for (const NodeView node : graph.node()) {
    for (const std::string_view input : node.input()) read.emplace(input);
    add_captures(node, read);
  }
  for (const ValueInfoView output : graph.output()) read.emplace(output.name());

  for (const NodeView node : graph.node()) {
    for (const std::string_view output : node.output()) read.erase(HashedName(output));
  }
  for (const ValueInfoView input : graph.input()) read.erase(HashedName(input.name()));
  for (const TensorView tensor : graph.initializer()) read.erase(HashedName(tensor.name()));
  for (const SparseTensorView sparse : graph.sparse_initializer()) {
    read.erase(HashedName(sparse.values().name()));
  }
  captured.merge(read);
}

void add_captures(const NodeView& node, NameSet& captured) {
  detail::for_each_subgraph(node, [&](const GraphView& graph) { add_free_names(graph, captured); });
}

}  // namespace

std::vector<std::string_view> detail::captures_of(const NodeView& node) {
  NameSet captured;
  add_captures(node, captured);
  std::vector<std::string_view> names;
  names.reserve(captured.size());
  for (const HashedName& name : captured) names.push_back(name.text);
  return names;
}

std::vector<GraphView> NodeView::subgraphs() const {
  std::vector<GraphView> graphs;
  detail::for_each_subgraph(*this, [&](const GraphView& graph) { graphs.push_back(graph); });
  return graphs;
}

}  // namespace onnxmap
