#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/parameters.hpp"
#include "weights/weights.hpp"

namespace onnxmap::detail {

struct FoundParameters {
  /// As `parameters` gives them, except that a value in an attribute is left there.
  std::vector<Parameter> all;
  /// The module's parameters that the file names, but that no node reads under that name.
  std::vector<std::string> unread{};
};

/// `weights` are those of `root`, which may be any message.
ONNXMAP_API FoundParameters find_parameters(const View& root, const Weights& weights);
inline FoundParameters find_parameters(const View& root) {
  return find_parameters(root, find_weights(root, {.with_sites = false}));
}

/// If not, each weight is a learned parameter just as it is stored. It holds nothing in memory, and
/// is far quicker than finding them.
ONNXMAP_API bool may_have_traces(const ModelView& model);

/// Calls `visit` with the parameter, and then with each of its copies.
template <class Visit>
void for_each_copy(const Parameter& parameter, Visit visit) {
  visit(parameter);
  for (const Parameter& copy : parameter.copies) visit(copy);
}

/// Where one of a checkpoint's names belongs.
struct NameMatch {
  std::optional<std::size_t> parameter{};
  /// A parameter that the exporter computed from it.
  std::optional<std::size_t> folded_into{};
  bool is_unread = false;
};

/// By the rule of `match_parameters`.
ONNXMAP_API std::vector<NameMatch> match_checkpoint(std::span<const Parameter> parameters,
                                                    std::span<const std::string_view> names,
                                                    std::span<const std::string> unread = {});

}  // namespace onnxmap::detail
