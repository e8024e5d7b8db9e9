#pragma once

#include <cstdint>
#include <vector>

#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"

namespace onnxmap::write {

/// What a layout needs to know of a tensor.
struct Placement {
  View tensor;
  std::uint64_t size = 0;
  /// Its elements can be read. Any other tensor is in the model, and stays as it is.
  bool readable = false;
  bool in_place = false;
  /// Other readers would find it in a data file, and it is large enough to be worth that.
  bool may_be_external = false;
};

/// Every tensor, in the order of `AllTensors`. Fails if external data cannot be reached. With
/// `decodes`, packed integers are read through to see whether they can be.
Result<std::vector<Placement>> survey_tensors(const Model& model, bool decodes);

/// Smaller tensors stay in the model, where shape inference can read them.
inline constexpr std::uint64_t least_external_size = 1024;

}  // namespace onnxmap::write
