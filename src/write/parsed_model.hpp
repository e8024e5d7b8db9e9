#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"
#include "write/plan.hpp"

// Writes a model that protobuf holds in memory, so that protobuf reads the same message back. It
// comes as its structure, whose large tensors lack their data, and a producer for each of those.
namespace onnxmap::write {

struct HeldData {
  View tensor;          ///< Of the structure.
  std::uint32_t field;  ///< The number of `raw_data`, or of a packed list.
  std::uint64_t size;
  Producer producer;  ///< Of that field's content.
  /// The data file for `raw_data`. If empty, it stays in the model.
  std::string location;
  /// It goes there even if other readers need it in the model.
  bool must_move;
};

struct ParsedOutput {
  /// The model's file. With a sink it only places the data files, and may be empty without them.
  std::filesystem::path path;
  /// If set, it is given the model.
  Sink sink;
  /// If set, it turns the serialized model into what is written.
  std::function<std::string(Bytes serialized)> to_text;
  Progress progress;
};

/// Replaces files as `repack` does. Tensors that are external in the structure stay as they are.
ONNXMAP_API Result<void> save_parsed(const Model& structure, std::span<const HeldData> data,
                                     const ParsedOutput& output);

}  // namespace onnxmap::write
