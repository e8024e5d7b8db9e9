#pragma once

#include <cstdint>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"
#include "platform/file.hpp"

namespace onnxmap::platform {

/// Never `not_found` or `permission_denied`, which would pass for the state of the file to be kept.
Error scratch_failure();

/// An empty file in the folder for temporary files, which no one else can open. It goes with its
/// last descriptor, even when the process is killed.
ONNXMAP_API Result<File> create_scratch_file();
ONNXMAP_API Result<void> write_to_scratch_file(const File& file, std::uint64_t offset, Bytes bytes);

}  // namespace onnxmap::platform
