#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/model.hpp"
#include "onnxmap/repack.hpp"
#include "onnxmap/result.hpp"
#include "write/edits.hpp"
#include "write/placement.hpp"

// What the options of `repack` change in a model, whatever its layout.
namespace onnxmap::write {

void set_metadata(const Model& model, Edits& edits, const RepackOptions& options);
/// Fails if a name is that of no dimension.
Result<void> set_dims(const Model& model, Edits& edits, const RepackOptions& options);

/// Supplies the model's tensors and plain values from `options.weights`. If the model was cut from
/// another, the new weights are matched with that one, and those of its other parts are not needed.
Result<void> swap_weights(const Model& model, const Model* cut_from, Supplies& supplies,
                          const RepackOptions& options);

/// Writes what is supplied for attributes into them. Layouts see only to tensors.
Result<void> set_plain_values(const Supplies& supplies, Edits& edits);

/// Fails if a weight has another type or shape than its graph states for it, once the symbols have
/// these sizes. What the source already gets wrong is let through.
Result<void> require_no_new_contradiction(const Model& model, const Document& source,
                                          const std::map<std::string, std::int64_t>& sizes);

/// Drops each initializer of the main graph that equals an earlier one, from the model and from
/// `placements`, and has nodes read the earlier one. It leaves any whose name matters to more than
/// nodes, such as one that a caller may feed, and those of quantizing operators.
Result<void> merge_equal_initializers(const Model& model, std::vector<Placement>& placements,
                                      Edits& edits);

void warn(const RepackOptions& options, std::string_view warning);

}  // namespace onnxmap::write
