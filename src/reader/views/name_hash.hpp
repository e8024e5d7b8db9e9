#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "onnxmap/detail/api.hpp"

namespace onnxmap::detail {

/// Hashes a model's names under a secret of this process, so that no file can make them collide.
struct ONNXMAP_API NameHash {
  std::uint64_t operator()(std::string_view name) const noexcept;
};

}  // namespace onnxmap::detail
