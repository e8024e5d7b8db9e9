#pragma once

#include <cstdint>

#include "platform/file.hpp"
#include "platform/permissions.hpp"

namespace onnxmap::platform {

/// The mode to create a file with, which the umask narrows.
std::uint32_t first_mode(const Permissions& permissions) noexcept;
/// Call it on the new file before writing. What the system refuses is left as private as it was.
void grant(const Permissions& permissions, const File& file);

}  // namespace onnxmap::platform
