#pragma once

#include <array>
#include <charconv>
#include <string_view>

namespace onnxmap::platform {

/// Linux's name for an open file, with a terminator. It allocates nothing.
inline std::array<char, 32> descriptor_path(int descriptor) noexcept {
  constexpr std::string_view folder = "/proc/self/fd/";
  std::array<char, 32> path{};
  std::to_chars(path.data() + folder.copy(path.data(), folder.size()), &path.back(), descriptor);
  return path;
}

}  // namespace onnxmap::platform
