#pragma once

#include "onnxmap/model.hpp"
#include "onnxmap/repack.hpp"
#include "onnxmap/result.hpp"
#include "write/placement.hpp"

namespace onnxmap::write {

/// Supplies the model's tensors from `options.weights`.
/// Fails on another type or shape, and if no name matches at all.
Result<void> swap_weights(const Model& model, Supplies& supplies, const RepackOptions& options);

}  // namespace onnxmap::write
