#pragma once

#include "onnxmap/detail/api.hpp"
#include "onnxmap/node.hpp"
#include "onnxmap/nodes.hpp"

namespace onnxmap::overview {

inline bool takes_all(const NodeFilter& filter) noexcept {
  return filter.op.empty() && filter.match.empty();
}

ONNXMAP_API bool takes(const NodeFilter& filter, const NodeView& node);

}  // namespace onnxmap::overview
