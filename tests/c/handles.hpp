#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "onnxmap/onnxmap.h"

namespace onnxmap::test {

using ModelHandle = std::unique_ptr<onnxmap_model, decltype(&onnxmap_close)>;

/// Borrows the bytes. Null on failure.
inline ModelHandle open_in_c(std::string_view bytes, onnxmap_open_options options = {}) {
  options.size = sizeof options;
  onnxmap_model* model = nullptr;
  onnxmap_open_memory({bytes.data(), bytes.size(), nullptr, nullptr}, &options, &model, nullptr);
  return {model, onnxmap_close};
}

inline onnxmap_view graph_of(const ModelHandle& model) {
  return onnxmap_get_view(onnxmap_model_view(model.get()), "graph", 0);
}

inline std::string_view text_of(onnxmap_string text) { return {text.data, text.size}; }

}  // namespace onnxmap::test
