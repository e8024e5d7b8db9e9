#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"

// What differs between two models, from the target onnxmap::tools.
namespace onnxmap {

enum class Change : std::uint8_t {
  added,
  removed,
  changed,
  reordered,  ///< Nodes, inputs or outputs that both sides have come in another order.
};

/// The enumerator's own name, such as "added".
ONNXMAP_API std::string_view name_of(Change change) noexcept;

/// How the elements of two tensors of one shape differ. NaN equals NaN, and -0 differs from 0.
struct ValueDifference {
  std::uint64_t elements = 0;
  std::uint64_t differing = 0;
  /// Those of the differing that are NaN on one side alone.
  std::uint64_t nan_mismatches = 0;
  /// The largest absolute difference among the others.
  double max_abs_difference = 0;
  /// `|after - before| / |before|`, with each tensor as one vector. A NaN or an infinity that both
  /// sides have is left out. It is infinite if one side alone has one, or only `before` is all
  /// zeros.
  double relative_error = 0;
  /// Of the same vectors. Empty if either is all zeros, or has a NaN or an infinity of its own.
  std::optional<double> cosine_similarity{};
};

/// Its strings hold the models' own text, not yet escaped.
struct Difference {
  Change change = Change::changed;
  /// A field path with names for indices, such as `graph.node['fc1'].attribute['alpha'].f`.
  std::string path{};
  /// The last name in the path, or nothing.
  std::string name{};
  /// Each side in a few words, or nothing for a side that lacks it.
  std::string before{};
  std::string after{};
  std::optional<ValueDifference> values{};
};

/// As in `numpy.isclose` with `equal_nan`: two elements count as equal where
/// `|before - after| <= atol + rtol * |after|`. So -0 then equals 0.
struct Tolerance {
  double atol = 0;
  double rtol = 0;
};

struct DiffOptions {
  Progress progress{};
  /// For the elements of tensors, and of attributes' lists of floats. Neither number may be
  /// negative.
  std::optional<Tolerance> tolerance{};
  /// Compares only the shapes and values of parameters, paired as `RepackOptions::weights` pairs
  /// them, and gives the largest relative errors first. It is implied if a side came from
  /// `open_safetensors`.
  bool weights_only = false;
  /// Told of each pair of tensors whose external data cannot be read, which is then left out.
  /// Without it, such a pair fails the call.
  std::function<void(const Error& reason)> on_skip{};
};

/// Empty if both mean the same: storage form, layout, encoding and padding do not count. Fails if
/// either is damaged, or has external data that cannot be read.
ONNXMAP_API Result<std::vector<Difference>> diff(const Document& before, const Document& after,
                                                 const DiffOptions& options = {});

}  // namespace onnxmap
