#pragma once

#include "onnxmap/error.hpp"

namespace onnxmap::detail {

inline Error no_memory_left() { return {ErrorCode::out_of_memory, "memory ran out"}; }

}  // namespace onnxmap::detail
