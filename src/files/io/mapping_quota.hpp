#pragma once

#include <cstddef>
#include <optional>

#include "onnxmap/bytes.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::io {

/// Counts as one of the process's mapped data files while it lives. The kernel limits mappings, and
/// the host's allocator draws on the same limit.
/// Fails if `cap` tickets exist already. The default is half of the kernel's limit.
Result<Owner> take_mapping_ticket(std::optional<std::size_t> cap);

}  // namespace onnxmap::io
