#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "onnxmap/graph.hpp"
#include "views/errors.hpp"
#include "views/name_table.hpp"
#include "views/subgraphs.hpp"

namespace onnxmap {

namespace {

/// For each node, the positions of those that it reads from, the last first.
std::vector<std::vector<std::size_t>> producers_by_node(const std::vector<NodeView>& nodes) {
  detail::NameTable outputs(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const std::string_view name : nodes[i].output()) outputs.add(name, i);
  }
  outputs.seal();

  std::vector<std::vector<std::size_t>> producers(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    detail::for_each_name_read(nodes[i], [&](std::string_view name) {
      if (name.empty()) return;
      outputs.visit(name, [&](std::size_t producer) {
        producers[i].push_back(producer);
        return false;
      });
    });
    std::ranges::sort(producers[i], std::greater());
  }
  return producers;
}

}  // namespace

Result<std::vector<NodeView>> GraphView::topological_order() const {
  enum class Mark : std::uint8_t { unseen, waiting, placed };
  std::vector<NodeView> nodes;
  nodes.reserve(node_size());
  for (const NodeView each : node()) nodes.push_back(each);
  std::vector<std::vector<std::size_t>> unplaced = producers_by_node(nodes);

  std::vector<NodeView> order;
  order.reserve(nodes.size());
  std::vector<Mark> marks(nodes.size(), Mark::unseen);
  std::vector<std::size_t> waiting;  // A chain can be far deeper than the stack.
  for (std::size_t first = 0; first < nodes.size(); ++first) {
    if (marks[first] == Mark::unseen) waiting.push_back(first);
    while (!waiting.empty()) {
      const std::size_t at = waiting.back();
      if (unplaced[at].empty()) {
        marks[at] = Mark::placed;
        order.push_back(nodes[at]);
        waiting.pop_back();
        continue;
      }
      marks[at] = Mark::waiting;
      const std::size_t producer = unplaced[at].back();
      unplaced[at].pop_back();
      if (marks[producer] == Mark::unseen) waiting.push_back(producer);
      if (marks[producer] != Mark::waiting) continue;
      return detail::error_at(
          nodes[producer], ErrorCode::bad_graph,
          detail::concat("the graph has a cycle: the node that gives ",
                         detail::quote(nodes[producer].output(0)), " depends on itself"));
    }
  }
  return order;
}

}  // namespace onnxmap
