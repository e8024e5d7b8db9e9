#include "overview/node_filter.hpp"

#include <algorithm>
#include <string_view>

#include "onnxmap/extract.hpp"
#include "print/wording.hpp"
#include "views/walk.hpp"

namespace onnxmap {

namespace overview {

namespace {

bool fits_any(std::string_view text, const std::vector<std::string>& globs) {
  return globs.empty() ||
         std::ranges::any_of(globs, [&](const auto& glob) { return matches_glob(text, glob); });
}

}  // namespace

bool takes(const NodeFilter& filter, const NodeView& node) {
  return (fits_any(node.op_type(), filter.op) ||
          fits_any(printing::operator_text(node.domain(), node.op_type()), filter.op)) &&
         fits_any(node.name().empty() ? node.output(0) : node.name(), filter.match);
}

}  // namespace overview

std::vector<NodeView> find_nodes(const Model& model, const NodeFilter& filter) {
  std::vector<NodeView> nodes;
  detail::for_each_within<NodeView>(model.view(), [&](const NodeView& node) {
    if (overview::takes(filter, node)) nodes.push_back(node);
  });
  return nodes;
}

}  // namespace onnxmap
