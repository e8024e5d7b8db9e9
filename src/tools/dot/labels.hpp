#pragma once

#include <span>
#include <string>
#include <string_view>

#include "onnxmap/tensor.hpp"

namespace onnxmap::drawing {

// These give what may stand between the quotes of a label, where Graphviz takes all of it as text.
// They are cut short, since Graphviz refuses a very long string.

std::string label_line(std::string_view text);
std::string box_label(std::string_view title, std::span<const std::string> lines);

// These give lines that are not yet escaped.

/// Its type and shape, and its elements if it is small.
std::string tensor_line(const TensorView& tensor);
/// Cuts a long name, so that the type stays in sight.
std::string named_line(std::string_view name, std::string_view type);

}  // namespace onnxmap::drawing
