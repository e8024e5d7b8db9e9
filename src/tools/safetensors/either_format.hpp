#pragma once

#include <memory>

#include "base/try.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/safetensors.hpp"
#include "stream/raw_input.hpp"

namespace onnxmap::safetensors {

/// Fails unless a safetensors file could start with these bytes, of which it needs nine.
ONNXMAP_API Result<void> require_start(Bytes start);

/// Whether a stream that is no safetensors file is refused, or opened as a model.
enum class Otherwise : bool { refuse, model };

/// Opens a pipe or a compressed file. Its caller links to `onnxmap::stream`.
inline Result<Document> open_streamed(const stream::RawInput& input, const stream::PayloadUse& use,
                                      Otherwise otherwise) {
  const auto has_start = [&](Bytes start) -> Result<bool> {
    const Result<void> fits = require_start(start);
    if (!fits && otherwise == Otherwise::refuse) return fits.error();
    return static_cast<bool>(fits);
  };
  const auto open = [&](const std::shared_ptr<ByteSource>& plain) -> Result<Document> {
    ONNXMAP_TRY_SET(const Model model, open_safetensors(plain, input.options.open));
    return Document(model);
  };
  return stream::open_document(input, use, {has_start, open});
}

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
