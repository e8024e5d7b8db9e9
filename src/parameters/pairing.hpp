#pragma once

#include <cstddef>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/parameters.hpp"
#include "weights/pairs.hpp"

// Which parameter of one file stands for which of another.
namespace onnxmap::detail {

struct ParameterPairs {
  struct Pair {
    std::size_t first = 0;
    std::size_t second = 0;
    /// Both are stored in one form under the same names, so their tensors pair up too.
    bool is_stored_alike = false;
  };

  std::vector<Parameter> first{};
  std::vector<Parameter> second{};
  /// A tied parameter may be in several.
  std::vector<Pair> pairs{};
  /// One of `first` that is folded, and one of `second` that went into it.
  std::vector<Pair> folded{};
  /// Every weight. Only those that pair up as they are stored have partners.
  WeightPairs stored{};
};

/// Pairs by parameter where it can, and else as `pair_weights` does. Where a file leaves open
/// whether two tensors are tied, it compares their values.
ONNXMAP_API ParameterPairs pair_parameters(const WeightSet& first, const WeightSet& second);

/// Whether they have one type and shape, and can be read, and have the same bytes.
ONNXMAP_API bool are_equal(const Parameter& a, const Parameter& b);

/// A weight as it is stored.
inline Parameter as_parameter(const Weight& weight) {
  return {.name = std::string(weight.name()),
          .dims = weight.dims(),
          .data_type = weight.type,
          .tensors = weight.parts};
}

/// Whether `bytes` has the elements of `packed`, as safetensors holds those that it has no type
/// for.
ONNXMAP_API bool holds_packed(const Parameter& bytes, const Parameter& packed);

}  // namespace onnxmap::detail
