#pragma once

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/extent.hpp"
#include "views/source.hpp"

namespace onnxmap::detail {

/// The first damage in an unmerged message, at any depth. It reads no payload and builds no tree,
/// but leaves the layout of large messages in the source, where views will find it.
ONNXMAP_API Damage find_damage(const Extent& message) noexcept;

}  // namespace onnxmap::detail
