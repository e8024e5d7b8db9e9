#pragma once

#include <string>

#include "onnxmap/html.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::html {

/// The modules and tensors as JSON, in the form that page.js describes. It holds no `<`, so it can
/// stand inside a script element.
Result<std::string> page_data(const Model& model, const HtmlOptions& options);

}  // namespace onnxmap::html
