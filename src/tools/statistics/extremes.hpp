#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "onnxmap/statistics.hpp"

// The least and the greatest element, exactly, for whatever shows them.
namespace onnxmap::measuring {

using Extreme = std::optional<std::variant<double, std::int64_t, std::uint64_t>>;

inline Extreme extreme_of(std::optional<double> nearest, const std::optional<Integer>& integer) {
  if (integer) return std::visit([](auto number) { return Extreme(number); }, *integer);
  return nearest ? Extreme(*nearest) : std::nullopt;
}

inline Extreme min_of(const Statistics& found) { return extreme_of(found.min, found.integer_min); }
inline Extreme max_of(const Statistics& found) { return extreme_of(found.max, found.integer_max); }

}  // namespace onnxmap::measuring
