#pragma once

#include <string>
#include <string_view>

#include "onnxmap/result.hpp"

namespace onnxmap::cutting {

/// A serialized `TypeProto`, from text as `info` prints it, such as `FLOAT[batch, ?, 384]`. With
/// `[...]`, it has no shape. An error has a reason alone.
Result<std::string> parse_type(std::string_view text);

}  // namespace onnxmap::cutting
