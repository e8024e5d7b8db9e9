#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/repack.hpp"
#include "onnxmap/result.hpp"

// Part of a model as a model of its own, from the target onnxmap::tools.
namespace onnxmap {

/// Names of values in the main graph.
struct CutOptions {
  /// With none, the part takes those of the model's inputs that it needs.
  std::vector<std::string> inputs{};
  /// With none, it gives the model's outputs.
  std::vector<std::string> outputs{};
  /// For inputs and outputs whose type the model does not state, or in place of what it states:
  /// text such as `FLOAT[batch, ?, 384]` or `sequence<INT64[]>`. What the model states of the
  /// values after an input is dropped, as far as that input's new type contradicts its old one.
  std::map<std::string, std::string> types{};
};

/// Writes the nodes that lead from the inputs to the outputs, with the weights and functions that
/// they need, as `repack` would. With `DataLayout::keep`, external data stays in its files if the
/// output can reach them, and otherwise goes into the output. It refuses a part that would not be a
/// valid model, such as one with an output of unknown rank.
ONNXMAP_API Result<void> cut(const Model& model, const std::filesystem::path& output,
                             const CutOptions& part, const RepackOptions& options = {});

}  // namespace onnxmap
