#pragma once

#include "onnxmap/cut.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::cutting {

/// Fails if `check` objects to the part in a way that it does not to the whole. Errors have a
/// reason alone.
Result<void> require_still_valid(const Model& part, const Model& whole, const CutOptions& wanted);

}  // namespace onnxmap::cutting
