#pragma once

#include <filesystem>

#include "onnxmap/bytes.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::platform {

/// Waits for its turn, and then keeps other holders out of a folder, in this process and others,
/// until this thread lets the owner go or the process dies. It leaves no file behind. Where the
/// file system has no such lock, it holds nothing. Errors name the folder.
Result<Owner> lock_folder(const std::filesystem::path& folder);

}  // namespace onnxmap::platform
