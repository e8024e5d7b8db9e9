#pragma once

#include "onnxmap/model.hpp"
#include "onnxmap/safetensors.hpp"

namespace onnxmap::safetensors {

/// Opens a path or a `ByteSource` as a model, or else as a safetensors file. Its content decides.
template <class From>
Result<Model> open_either_format(const From& input, const OpenOptions& options) {
  Result<Model> model = Model::open(input, options);
  if (model || model.error().code() != ErrorCode::wrong_format) return model;
  Result<Model> weights = open_safetensors(input, options);
  return weights || weights.error().code() != ErrorCode::wrong_format ? weights : model;
}

}  // namespace onnxmap::safetensors
