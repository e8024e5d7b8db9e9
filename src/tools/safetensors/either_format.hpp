#pragma once

#include "onnxmap/model.hpp"
#include "onnxmap/safetensors.hpp"

namespace onnxmap::safetensors {

/// Opens a path or a `ByteSource` as a model, or else as a safetensors checkpoint. Its content
/// decides.
template <class From>
Result<Model> open_either_format(const From& input, const OpenOptions& options) {
  Result<Model> model = Model::open(input, options);
  if (model) return model;
  const ErrorCode code = model.error().code();
  if (code != ErrorCode::wrong_format && code != ErrorCode::not_a_regular_file) return model;
  Result<Model> weights = open_safetensors(input, options);
  return weights || weights.error().code() != code ? weights : model;
}

}  // namespace onnxmap::safetensors
