#pragma once

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/cpp20.hpp"

namespace onnxmap {

/// The guard keeps a mapped file's old bytes in place when someone writes over the file. On Linux
/// it handles `SIGURG`, and for files that it cannot keep, `SIGBUS`. It passes both signals on.
///
/// It is on, unless the environment has `ONNXMAP_GUARD=0`. A host that allows no signal handler
/// turns it off before it opens anything. Calls then notice a change, and fail with `changed`.
/// Files that are already open stay as they are.
ONNXMAP_API void set_guard_enabled(bool enabled) noexcept;

}  // namespace onnxmap
