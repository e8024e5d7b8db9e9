#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "platform/file.hpp"

namespace onnxmap::platform {

/// Who may use a file that is being made.
struct Permissions {
  /// The file whose owner, group, mode and access list it takes. Empty for the usual ones.
  std::filesystem::path like{};
  /// It is open to no group and no stranger that one of these is closed to. Windows has no
  /// such bits: there a file like no other takes the access list that its folder hands down.
  std::vector<FileStatus> ceilings{};
};

// POSIX alone has these two.
/// The mode to create a file with, which the umask narrows.
std::uint32_t first_mode(const Permissions& permissions) noexcept;
/// Call it on the new file before writing. What the system refuses is left as private as it was.
void grant(const Permissions& permissions, const File& file);

}  // namespace onnxmap::platform
