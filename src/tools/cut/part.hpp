#pragma once

#include <set>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "onnxmap/cut.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::cutting {

/// What lies between some values of a model's main graph.
struct Part {
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> outputs;
  std::set<std::string_view> initializers;  ///< Dense and sparse.
  /// Its inputs, its initializers, and what its nodes give.
  std::set<std::string_view> values;
  std::unordered_set<View> nodes;
  std::unordered_set<View> functions;
};

/// Names a value that is unknown, or an input that is missing. Errors have a reason alone. The
/// result borrows from both arguments.
Result<Part> find_part(const Model& model, const CutOptions& wanted);

}  // namespace onnxmap::cutting
