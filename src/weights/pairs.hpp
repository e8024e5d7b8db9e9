#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/view.hpp"
#include "weights/weights.hpp"

// Which weight of one file stands for which of another.
namespace onnxmap::detail {

/// In a safetensors file's metadata, this and a tensor's name are the key to its site. It is there
/// for the tensors of a model that repeats their name.
inline constexpr std::string_view site_key_prefix = "onnxmap.site:";

struct WeightSet {
  View root;
  /// It is a safetensors file, whose tensors have names and, unless it says so, no sites.
  bool is_checkpoint = false;
};

struct WeightPairs {
  Weights first;
  Weights second;
  /// For each of `first`, an index into `second`. None is given twice.
  std::vector<std::optional<std::size_t>> partners;
};

/// Between models, tensors of the same site pair up. So do graphs' values that have moved, if their
/// name occurs once on each side and they are not in opposite branches. A checkpoint's go by name.
ONNXMAP_API WeightPairs pair_weights(const WeightSet& first, const WeightSet& second);

}  // namespace onnxmap::detail
