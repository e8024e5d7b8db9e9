#pragma once

#include <string>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::io {

/// A location as plain names with `/` between them, for storage that has no links to follow. Fails
/// with `forbidden_location` unless that is a path below the model's folder.
ONNXMAP_API Result<std::string> path_below_folder(std::string_view location);

}  // namespace onnxmap::io
