#pragma once

#include "onnxmap/stream.hpp"
#include "stream/raw_input.hpp"

namespace onnxmap::stream {

/// What becomes of a stream's large payloads as they go by.
struct PayloadUse {
  /// If not, no disk is used, and reading one fails.
  bool keep = true;
  /// If set, it is also given the stream's events. Their views find no data files.
  StreamHandler* handler = nullptr;
};

ONNXMAP_API Result<Document> open_document(const RawInput& input, const PayloadUse& use);

}  // namespace onnxmap::stream
