#pragma once

#include <filesystem>
#include <memory>

#include "onnxmap/byte_source.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/options.hpp"
#include "onnxmap/result.hpp"

// Safetensors files, from the target onnxmap::tools.
namespace onnxmap {

/// A model without nodes, whose graph has an initializer for each tensor of the file, in the order
/// of their data. Each is external data in that file, so none is copied. The file's `__metadata__`
/// becomes `metadata_props`. The model's `size()`, `bytes()` and offsets are those of a small
/// description in memory.
///
/// It also takes the `.index.json` of a sharded checkpoint, or a folder that has
/// `model.safetensors` or its index. Shards are confined as a model's data files are.
///
/// The whole header is checked, and may take 100,000,000 bytes, as the format says. It fails with
/// `wrong_format` only for another kind of file.
///
///     Result<Model> weights = open_safetensors("model.safetensors");
///     std::optional<TensorView> bias = weights->graph().find_initializer("fc1.bias");
ONNXMAP_API Result<Model> open_safetensors(const std::filesystem::path& path,
                                           const OpenOptions& options = {});
/// From any other storage. `memory_source` makes a source of bytes in memory.
ONNXMAP_API Result<Model> open_safetensors(const std::shared_ptr<ByteSource>& source,
                                           const OpenOptions& options = {});

}  // namespace onnxmap
