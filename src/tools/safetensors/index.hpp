#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "onnxmap/result.hpp"

// The `.index.json` of a sharded checkpoint. Errors have a reason alone.
namespace onnxmap::safetensors {

/// The tensors of each file, by its location.
using ShardIndex = std::map<std::string, std::set<std::string>>;

/// Nothing unless the text starts as JSON with a `weight_map`.
Result<std::optional<ShardIndex>> read_index(std::string_view json);

}  // namespace onnxmap::safetensors
