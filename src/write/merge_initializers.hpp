#pragma once

#include <vector>

#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"
#include "write/edits.hpp"
#include "write/placement.hpp"

namespace onnxmap::write {

/// Drops each initializer of the main graph that equals an earlier one, from the model and from
/// `placements`, and has nodes read the earlier one. It leaves any whose name matters to more than
/// nodes, such as one that a caller may feed, and those of quantizing operators.
Result<void> merge_equal_initializers(const Model& model, std::vector<Placement>& placements,
                                      Edits& edits);

}  // namespace onnxmap::write
