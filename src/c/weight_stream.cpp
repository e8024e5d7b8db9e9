#include "onnxmap/weight_stream.hpp"

#include <cstddef>
#include <memory>
#include <utility>

#include "base/try.hpp"
#include "c/arguments.hpp"
#include "c/failure.hpp"
#include "onnxmap/onnxmap.h"

struct onnxmap_weight_stream {
  onnxmap::WeightStream weights;
  bool started = false;
};

namespace onnxmap::c {

namespace {

Result<WeightOptions> weight_options_from(const onnxmap_weight_options* given) {
  ONNXMAP_TRY_SET(const onnxmap_weight_options known, sized_options(given));
  if (known.order < 0 || known.order > ONNXMAP_WEIGHT_ORDER_LISTED) return unknown_option();
  WeightOptions options{.order = static_cast<WeightOrder>(known.order)};
  if (known.window != 0) options.window = known.window;
  return options;
}

template <class FindTensors>
onnxmap_status open_stream(const onnxmap_weight_options* given, onnxmap_weight_stream** stream,
                           onnxmap_error** error, FindTensors find_tensors) noexcept {
  if (stream != nullptr) *stream = nullptr;
  return guarded(error, [&]() -> Result<void> {
    if (stream == nullptr) return missing_argument();
    ONNXMAP_TRY_SET(const WeightOptions options, weight_options_from(given));
    ONNXMAP_TRY_SET(const auto tensors, find_tensors());
    onnxmap_weight_stream made{WeightStream(tensors, options)};
    *stream = std::make_unique<onnxmap_weight_stream>(std::move(made)).release();
    return {};
  });
}

}  // namespace

extern "C" {

ONNXMAP_C_API onnxmap_status onnxmap_weight_stream_open(onnxmap_view root,
                                                        const onnxmap_weight_options* options,
                                                        onnxmap_weight_stream** stream,
                                                        onnxmap_error** error) {
  return open_stream(options, stream, error, [&]() -> Result<View> {
    if (root.exists == 0) return Error(ErrorCode::invalid_argument, "the view is absent");
    return from_c(root);
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_weight_stream_open_list(const onnxmap_view* tensors,
                                                             std::size_t count,
                                                             const onnxmap_weight_options* options,
                                                             onnxmap_weight_stream** stream,
                                                             onnxmap_error** error) {
  return open_stream(options, stream, error, [&] { return tensors_from(tensors, count); });
}

ONNXMAP_C_API onnxmap_status onnxmap_weight_stream_next(onnxmap_weight_stream* stream,
                                                        onnxmap_weight_chunk* chunk,
                                                        onnxmap_error** error) {
  return guarded(error, [&]() -> Result<void> {
    if (stream == nullptr || chunk == nullptr) return missing_argument();
    *chunk = {};
    chunk->name.data = "";
    chunk->data = "";
    WeightStream::iterator at = stream->weights.begin();
    if (std::exchange(stream->started, true) && at != WeightStream::end()) ++at;
    if (at == WeightStream::end()) return {};
    chunk->position = stream->weights.position();
    ONNXMAP_TRY_SET(const WeightChunk next, *at);
    chunk->tensor = to_c(next.tensor);
    chunk->name = to_c(next.name);
    chunk->offset = next.offset;
    if (!next.bytes.empty()) chunk->data = next.bytes.data();
    chunk->size = next.bytes.size();
    chunk->last = next.last ? 1 : 0;
    return {};
  });
}

ONNXMAP_C_API void onnxmap_weight_stream_close(onnxmap_weight_stream* stream) { delete stream; }

}  // extern "C"

}  // namespace onnxmap::c
