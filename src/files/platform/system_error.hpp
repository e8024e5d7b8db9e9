#pragma once

#include <string_view>
#include <system_error>

#include "onnxmap/error.hpp"

namespace onnxmap::platform {

/// The error for an `errno`. `attempt` reads like "cannot open". The caller adds the file.
Error system_error(int number, std::string_view attempt);
Error system_error(std::error_code failure, std::string_view attempt);

/// Why this thread's last system call failed.
std::error_code last_failure() noexcept;

// What every system says when a path leads to the wrong kind of thing.

inline Error path_with_nul() {
  return {ErrorCode::invalid_argument, "the path holds a NUL character"};
}

inline Error link_on_the_way() {
  return {ErrorCode::forbidden_location,
          "the way to it has a symbolic link, and links are not allowed"};
}

inline Error irregular_file(bool is_folder) {
  return {ErrorCode::not_a_regular_file,
          is_folder ? "this is a folder, not a file"
                    : "this is a pipe, socket or device, and only a regular file can be mapped"};
}

}  // namespace onnxmap::platform
