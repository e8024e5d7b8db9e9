#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/encode.hpp"

// Models that `check` finds nothing in, and their parts.
namespace onnxmap::test {

inline std::string repeated(std::size_t count, std::string_view part) {
  std::string out;
  while (count-- != 0) out += part;
  return out;
}

inline std::string value_name(std::size_t index) { return std::to_string(index).insert(0, 1, 'v'); }

inline std::string node_of(std::string_view input, std::string_view output,
                           std::string_view more = "") {
  return (bytes_field(1, input) + bytes_field(2, output) + bytes_field(4, "Op")).append(more);
}

inline std::string scalar_value(std::string_view name) {
  return bytes_field(1, name) +
         bytes_field(2, bytes_field(1, int_field(1, 1) + bytes_field(2, "")));
}

inline std::string graph_attribute(std::string_view graph) {
  return bytes_field(5, bytes_field(1, "body") + int_field(20, 5) + bytes_field(6, graph));
}

/// A graph's name, and its input `v0`.
inline std::string graph_start() {
  return bytes_field(2, "g") + bytes_field(11, scalar_value("v0"));
}

/// Takes a model's records of its graph.
inline std::string model_around(std::string_view records) {
  return int_field(1, 10).append(records) + bytes_field(8, int_field(2, 21));
}

/// A chain of nodes, each with a subgraph and a weight, which is raw, typed or sparse by turns.
inline std::string chain_graph(std::size_t length) {
  std::string graph = graph_start();
  for (std::size_t i = 0; i < length; ++i) {
    const std::string weight = "w" + value_name(i);
    const std::string body = bytes_field(2, "b") + bytes_field(1, node_of(weight, "inner"));
    graph += bytes_field(1, node_of(value_name(i), value_name(i + 1),
                                    bytes_field(1, weight) + graph_attribute(body)));
    const std::string head = int_field(1, 2) + int_field(2, 7) + bytes_field(8, weight);
    const std::string typed = head + bytes_field(7, varint(i) + varint(i + 300));
    if (i % 3 == 0) graph += bytes_field(5, head + bytes_field(9, std::string(16, 'r')));
    if (i % 3 == 1) graph += bytes_field(5, typed);
    if (i % 3 == 2) {
      graph += bytes_field(15, bytes_field(1, typed) + bytes_field(2, typed) +
                                   int_field(3, static_cast<std::int64_t>(i) + 301));
    }
  }
  return graph + bytes_field(12, scalar_value(value_name(length)));
}

}  // namespace onnxmap::test
