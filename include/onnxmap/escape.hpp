#pragma once

#include <string>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/cpp20.hpp"

namespace onnxmap {

/// Makes a model's text safe to print. Control characters, direction overrides and bytes that are
/// not UTF-8 become `\xNN`, and a backslash is doubled. The result is valid UTF-8.
ONNXMAP_API std::string escape(std::string_view text);

/// Protobuf does not hold ONNX's strings to UTF-8, so any of them may fail this.
ONNXMAP_API bool is_utf8(std::string_view text) noexcept;

}  // namespace onnxmap
