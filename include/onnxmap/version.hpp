#pragma once

#include <cstdint>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/cpp20.hpp"

namespace onnxmap {

/// The release of the library that is linked, such as "2.0.0".
ONNXMAP_API std::string_view version() noexcept;

/// The newest IR version whose fields all have accessors. Newer models still open.
inline constexpr std::int64_t newest_ir_version = 14;

}  // namespace onnxmap
