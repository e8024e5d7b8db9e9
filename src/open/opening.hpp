#pragma once

#include <memory>

#include "onnxmap/document.hpp"
#include "open/input.hpp"

// The steps of `Document::open` that opening a stream shares.
namespace onnxmap::detail {

ONNXMAP_API Result<void> require_sensible(MessageType type, const OpenOptions& options);
ONNXMAP_API OpenOptions with_anchored_folders(OpenOptions options);
/// Verifies the input if its options say so, and fails unless it holds such a message.
ONNXMAP_API Result<Document> open_input(std::unique_ptr<const OpenInput> input, MessageType type);

}  // namespace onnxmap::detail
