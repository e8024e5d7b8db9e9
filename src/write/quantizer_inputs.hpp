#pragma once

#include <set>
#include <string_view>

#include "onnxmap/model.hpp"

namespace onnxmap::write {

/// The constants of the main graph and its subgraphs that reach a quantizing operator, as they are
/// or through other constants. ONNX Runtime fuses such an operator only if it has them to itself.
std::set<std::string_view> constants_of_quantizers(const Model& model);

}  // namespace onnxmap::write
