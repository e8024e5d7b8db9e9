#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "cut/part.hpp"
#include "onnxmap/graph.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::cutting {

/// What can no longer be believed of a type that the model states.
enum class Stale : std::uint8_t { nothing, sizes, everything };

/// What comes after an input that is given another type than the model states for it.
struct StaleTypes {
  Stale of(std::string_view value) const {
    const auto found = values.find(value);
    return found != values.end() ? found->second : Stale::nothing;
  }

  std::map<std::string_view, Stale> values;
  std::unordered_map<View, Stale> nodes;
};

/// `given` has serialized types, by name. The result borrows from the graph.
Result<StaleTypes> find_stale_types(const GraphView& graph, const Part& part,
                                    const std::map<std::string_view, std::string>& given);

}  // namespace onnxmap::cutting
