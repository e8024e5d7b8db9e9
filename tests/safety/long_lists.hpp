#pragma once

#include <cstddef>
#include <string>

#include "safety/models.hpp"

namespace onnxmap::test {

inline constexpr std::size_t nodes_for_threads = 1500;

/// The records of a graph of 6 MB, which is enough for several threads to verify. With `decoys`,
/// each node's text is itself a run of sound nodes, so that a thread guesses a wrong start.
inline std::string long_node_list(bool decoys) {
  const std::string decoy = repeated(250, bytes_field(1, node_of("in", "out")));
  std::string graph;
  for (std::size_t i = 0; i < nodes_for_threads; ++i) {
    const std::string text = decoys ? decoy : std::string(3800 + i % 311, 't');
    graph += bytes_field(1, node_of(value_name(i), value_name(i + 1), bytes_field(6, text)));
  }
  return graph;
}

}  // namespace onnxmap::test
