#pragma once

#include <unordered_map>
#include <variant>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"
#include "write/plan.hpp"

namespace onnxmap::write {

/// What gives a tensor its elements, in place of its own storage: a tensor of any document, which
/// has as many of the same type, or a producer.
using Supply = std::variant<View, Producer>;
/// By the tensor that is supplied.
using Supplies = std::unordered_map<View, Supply>;

/// What a layout needs to know of a tensor.
struct Placement {
  bool is_supplied() const noexcept { return data.tensor != tensor; }

  View tensor;
  TensorData data;
  /// Its elements can be read. Any other tensor that is in the model stays as it is.
  bool readable = false;
  bool needs_decoding = false;
  /// It is small, or shape inference may read it. If it is external, it comes back.
  bool needed_in_model = false;
  /// It is not needed in the model, and other readers would find it in a data file.
  bool may_be_external = false;
  /// Tools can work on the model's structure without its elements.
  bool may_be_left_out = false;
};

struct SurveyOptions {
  /// Reads packed integers through, to see whether they can be.
  bool decodes = false;
  /// Takes external data that cannot be reached for unreadable, and not for an error.
  bool allows_missing_data = false;
};

/// Every tensor, in the order of `AllTensors`. The supplies must outlive the result.
Result<std::vector<Placement>> survey_tensors(const Model& model, const Supplies& supplies,
                                              const SurveyOptions& options);

/// Whether a tensor of this type and shape is small, or one that shape inference may read.
ONNXMAP_API bool belongs_to_the_structure(const TensorView& tensor);

}  // namespace onnxmap::write
