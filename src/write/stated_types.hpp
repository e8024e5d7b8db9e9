#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "onnxmap/document.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::write {

/// Fails if a weight has another type or shape than its graph states for it, once the symbols have
/// these sizes. What the source already gets wrong is let through.
Result<void> require_no_new_contradiction(const Model& model, const Document& source,
                                          const std::map<std::string, std::int64_t>& sizes);

}  // namespace onnxmap::write
