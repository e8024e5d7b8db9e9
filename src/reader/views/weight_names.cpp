#include "views/weight_names.hpp"

#include <deque>
#include <unordered_map>
#include <utility>

#include "onnxmap/node.hpp"
#include "views/constants.hpp"
#include "views/name_hash.hpp"
#include "views/subgraphs.hpp"

namespace onnxmap::detail {

namespace {

class WeightNamer {
 public:
  WeightNames name(const GraphView& main) && {
    names_.named.reserve(main.initializer_size());
    positions_.reserve(main.initializer_size());
    for (graphs_.push_back(main); !graphs_.empty(); graphs_.pop_front()) {
      add_graph(graphs_.front().as<GraphView>().value_or(GraphView()));
    }
    return std::move(names_);
  }

 private:
  void add_graph(const GraphView& graph) {
    first_of_graph_ = names_.named.size();
    for (const TensorView tensor : graph.initializer()) add(tensor.name(), tensor);
    for (const NodeView node : graph.node()) {
      bool has_tensors = false;
      for (const AttributeView attribute : node.attribute()) {
        has_tensors |= attribute.has_t();
        if (is_plain_constant(node, attribute)) add(node.output(0), attribute);
        for_each_subgraph(attribute, [&](const View& subgraph) { graphs_.push_back(subgraph); });
      }
      if (!has_tensors) continue;
      if (const auto value = node.find_constant_value()) add(node.output(0), *value);
    }
  }

  void add(std::string_view name, View holder) {
    const auto [known, is_new] = positions_.try_emplace(name, names_.named.size());
    if (is_new) return names_.named.push_back({name, holder});
    if (known->second >= first_of_graph_) std::swap(names_.named[known->second].holder, holder);
    names_.hidden.push_back(holder);
  }

  WeightNames names_;
  std::unordered_map<std::string_view, std::size_t, NameHash> positions_;
  std::deque<View> graphs_;
  std::size_t first_of_graph_ = 0;
};

}  // namespace

WeightNames name_weights(const GraphView& graph) { return WeightNamer().name(graph); }

}  // namespace onnxmap::detail
