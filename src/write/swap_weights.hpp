#pragma once

#include "onnxmap/model.hpp"
#include "onnxmap/repack.hpp"
#include "onnxmap/result.hpp"
#include "write/edits.hpp"
#include "write/placement.hpp"

namespace onnxmap::write {

/// Supplies the model's tensors and plain values from `options.weights`. If the model was cut from
/// another, the new weights are matched with that one, and those of its other parts are not needed.
Result<void> swap_weights(const Model& model, const Model* cut_from, Supplies& supplies,
                          const RepackOptions& options);

/// Writes what is supplied for attributes into them. Layouts see only to tensors.
Result<void> set_plain_values(const Supplies& supplies, Edits& edits);

}  // namespace onnxmap::write
