#pragma once

#include "onnxmap/error.hpp"

// What every system says when a path leads to the wrong kind of thing.
namespace onnxmap::platform {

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
