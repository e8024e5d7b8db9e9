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

}  // namespace onnxmap::platform
