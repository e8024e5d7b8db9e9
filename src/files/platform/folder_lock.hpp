#pragma once

#include <filesystem>
#include <optional>

#include "onnxmap/bytes.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::platform {

/// Keeps other holders out of a folder, in this process and others, until this thread lets the
/// owner go or the process dies. Nothing if another holds it now. It leaves no file behind. Where
/// the file system has no such lock, the owner holds nothing. Errors name the folder.
Result<std::optional<Owner>> try_lock_folder(const std::filesystem::path& folder);

}  // namespace onnxmap::platform
