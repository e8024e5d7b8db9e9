#include "overview/node_walk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "views/access.hpp"
#include "views/subgraphs.hpp"

namespace onnxmap::overview {

namespace {

class NodeWalk {
 public:
  explicit NodeWalk(NodeSink& sink) : sink_(sink) {}

  void visit_part(const View& part, std::string_view path) {
    path_ = path;
    if (const auto graph = part.as<GraphView>()) visit(*graph);
    if (const auto node = part.as<NodeView>()) visit(*node);
    if (const auto function = part.as<FunctionView>()) visit(*function);
  }

 private:
  void visit(const GraphView& graph) { visit_each(".node[", graph.node()); }

  void visit(const FunctionView& function) {
    sink_.open_function(function, path_);
    visit_each(".node[", function.node());
    visit_each(".attribute_proto[", function.attribute_proto());
    sink_.add_function(function, path_);
  }

  void visit(const NodeView& node) {
    sink_.open_node(node, path_);
    visit_each(".attribute[", node.attribute());
    sink_.add_node(node, path_);
  }

  void visit(const AttributeView& attribute) {
    const std::size_t parent_size = path_.size();
    std::size_t index = 0;
    detail::for_each_subgraph(attribute, [&](const GraphView& graph) {
      path_ += graph == attribute.g() ? ".g" : fmt::format(".graphs[{}]", index++);
      visit(graph);
      path_.resize(parent_size);
    });
  }

  /// Each item's visit may lengthen the path; this puts it back.
  template <class T>
  void visit_each(std::string_view opening, const List<T>& items) {
    const std::size_t parent_size = path_.size();
    std::size_t index = 0;
    for (const T& item : items) {
      const fmt::format_int digits(index++);
      path_.append(opening).append(digits.data(), digits.size()).push_back(']');
      visit(item);
      path_.resize(parent_size);
    }
  }

  NodeSink& sink_;
  std::string path_;
};

/// A graph, function or node that lies inside no node.
struct ModelPart {
  View view;
  std::string path;
};

/// Other parts may lie between the pieces of a merged graph, so its nodes go one by one.
void add_graph(std::vector<ModelPart>& parts, const GraphView& graph, const std::string& path) {
  if (graph.exists() && !detail::Access::extent(graph).merged) {
    return parts.push_back({graph, path});
  }
  std::size_t index = 0;
  for (const NodeView node : graph.node()) {
    parts.push_back({node, fmt::format("{}.node[{}]", path, index++)});
  }
}

std::vector<ModelPart> parts_in_file_order(const ModelView& model) {
  std::vector<ModelPart> parts;
  add_graph(parts, model.graph(), "graph");
  std::size_t index = 0;
  for (const TrainingInfoView stage : model.training_info()) {
    add_graph(parts, stage.initialization(),
              fmt::format("training_info[{}].initialization", index));
    add_graph(parts, stage.algorithm(), fmt::format("training_info[{}].algorithm", index++));
  }
  index = 0;
  for (const FunctionView function : model.functions()) {
    parts.push_back({function, fmt::format("functions[{}]", index++)});
  }
  std::ranges::sort(parts, {}, [](const ModelPart& part) { return part.view.offset(); });
  return parts;
}

}  // namespace

void walk_nodes(const ModelView& model, NodeSink& sink) {
  NodeWalk walk(sink);
  for (const ModelPart& part : parts_in_file_order(model)) walk.visit_part(part.view, part.path);
}

}  // namespace onnxmap::overview
