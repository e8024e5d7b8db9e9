#pragma once

#include <string_view>

namespace onnxmap::detail {

/// Starts the location of a tensor whose data is in no file. `onnx`'s checker passes over a
/// location that starts with '#'.
inline constexpr std::string_view left_out_mark = "#left-out-";

}  // namespace onnxmap::detail
