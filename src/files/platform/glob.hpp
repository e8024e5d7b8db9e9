#pragma once

#include "onnxmap/detail/api.hpp"

namespace onnxmap::platform {

/// As a shell matches, except that `*` also matches `/`.
ONNXMAP_API bool fits_glob(const char* text, const char* glob) noexcept;

}  // namespace onnxmap::platform
