#include <onnxmap/onnxmap.hpp>
#include <string>

#include "contest/contest.hpp"

// Loops written as for libprotobuf, which a lazy reader could turn quadratic. Each runs on a
// workload and on a tenth of it. Range-for gives the digest to agree with.
namespace onnxmap::bench {

namespace {

Digest nodes_by_index(const path& file) {
  const Model model = *Model::open(file);
  Digest sum = 0;
  for (std::size_t i = 0; i < model.graph().node_size(); ++i) {
    sum += digest(model.graph().node(i).name());
  }
  return sum;
}

Digest nodes_in_turn(const path& file) {
  const Model model = *Model::open(file);
  Digest sum = 0;
  for (const NodeView node : model.graph().node()) sum += digest(node.name());
  return sum;
}

Digest ints_by_index(const path& file) {
  const Model model = *Model::open(file);
  Digest sum = 0;
  for (const AttributeView attribute : model.graph().node(0).attribute()) {
    for (std::size_t i = 0; i < attribute.ints_size(); ++i) sum += digest(attribute.ints(i));
  }
  return sum;
}

Digest ints_in_turn(const path& file) {
  const Model model = *Model::open(file);
  Digest sum = 0;
  for (const AttributeView attribute : model.graph().node(0).attribute()) {
    for (const std::int64_t value : attribute.ints()) sum += digest(value);
  }
  return sum;
}

/// Finds what provides each input of each node, and counts those that something does.
Digest resolve_inputs(const path& file) {
  const Model model = *Model::open(file);
  const GraphView graph = model.graph();
  Digest found = 0;
  for (const NodeView node : graph.node()) {
    for (const std::string_view input : node.input()) {
      if (graph.find_initializer(input) || graph.find_producer(input)) ++found;
    }
  }
  return found;
}

Digest count_inner_inputs(const path& file) {
  const Model model = *Model::open(file);
  Digest count = 0;
  for (const NodeView node : model.graph().node()) count += node.input_size();
  return count - model.graph().input_size();
}

const Contests scaling_contests([] {
  for (const std::string size : {"", "_tenth"}) {
    contest(Cache::warm, "node_loop", "graph" + size,
            {{"onnxmap", nodes_by_index}, {"range_for", nodes_in_turn}});
    contest(Cache::warm, "ints_loop", "trees" + size,
            {{"onnxmap", ints_by_index}, {"range_for", ints_in_turn}});
    contest(Cache::warm, "look_ups", "graph" + size,
            {{"onnxmap", resolve_inputs}, {"range_for", count_inner_inputs}});
  }
});

}  // namespace

}  // namespace onnxmap::bench
