#include "overview/node_filter.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "onnxmap/extract.hpp"
#include "overview/node_walk.hpp"
#include "print/wording.hpp"

namespace onnxmap {

namespace overview {

namespace {

bool fits_any(std::string_view text, const std::vector<std::string>& globs) {
  return globs.empty() ||
         std::ranges::any_of(globs, [&](const auto& glob) { return matches_glob(text, glob); });
}

class NodeCollector final : public NodeSink {
 public:
  explicit NodeCollector(const NodeFilter& filter) : filter_(filter) {}

  void add_node(const NodeView& node, std::string_view /*path*/) override {
    if (takes(filter_, node)) nodes.push_back(node);
  }
  void add_function(const FunctionView& /*function*/, std::string_view /*path*/) override {}

  std::vector<NodeView> nodes;

 private:
  const NodeFilter& filter_;
};

}  // namespace

bool takes(const NodeFilter& filter, const NodeView& node) {
  return (fits_any(node.op_type(), filter.op) ||
          fits_any(printing::operator_text(node.domain(), node.op_type()), filter.op)) &&
         fits_any(node.name().empty() ? node.output(0) : node.name(), filter.match);
}

}  // namespace overview

std::vector<NodeView> find_nodes(const Model& model, const NodeFilter& filter) {
  overview::NodeCollector collector(filter);
  overview::walk_nodes(model.view(), collector);
  // The walk gives each node after those inside it.
  if (!std::ranges::is_sorted(collector.nodes, {}, &NodeView::offset)) {
    std::ranges::sort(collector.nodes, {}, &NodeView::offset);
  }
  return std::move(collector.nodes);
}

}  // namespace onnxmap
