#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "onnxmap/onnxmap.hpp"
#include "safety/long_lists.hpp"

namespace onnxmap::test {
namespace {

Result<Model> open_on(unsigned threads, const std::string& graph, std::uint32_t nesting = 100) {
  return Model::open(in_memory(model_around(bytes_field(7, graph))),
                     {.limits = {.max_nesting = nesting}, .threads = threads});
}

/// The place of a node's operator's record.
std::size_t operator_of(const std::string& graph, std::size_t node) {
  return graph.find(bytes_field(2, value_name(node + 1)) + bytes_field(4, "Op")) +
         bytes_field(2, value_name(node + 1)).size();
}

TEST(VerifyingThreads, CountEveryNodeWhereverTheyGuess) {
  for (const bool decoys : {false, true}) {
    const std::string values = repeated(300, bytes_field(13, scalar_value("v")));
    const Model model = open_on(3, long_node_list(decoys) + values).value();
    EXPECT_EQ(model.graph().node_size(), nodes_for_threads);
    EXPECT_EQ(model.graph().node().back().output(0), value_name(nodes_for_threads));
    EXPECT_EQ(model.graph().value_info_size(), 300U);
  }
}

TEST(VerifyingThreads, GiveTheFirstError) {
  for (const bool decoys : {false, true}) {
    std::string graph = long_node_list(decoys);
    for (const std::size_t node : {1499, 1300, 1001, 1000, 700, 5}) {
      graph[operator_of(graph, node)] = '\7';  // No such wire type.
      const Error error = open_on(3, graph).error();
      EXPECT_EQ(error.field_path(), "graph.node[" + std::to_string(node) + "]");
      EXPECT_EQ(error.message(), open_on(1, graph).error().message());
    }
  }
}

TEST(VerifyingThreads, LeaveDeepNodesToTheScan) {
  std::string deep = node_of("a", "b");
  for (int level = 0; level < 20; ++level) {
    deep = node_of("a", "b", graph_attribute(bytes_field(1, deep)));
  }
  const std::string graph = long_node_list(false) + bytes_field(1, deep) + long_node_list(false);
  const Model model = open_on(3, graph, 62).value();
  EXPECT_EQ(model.graph().node_size(), 2 * nodes_for_threads + 1);
  EXPECT_EQ(open_on(3, graph, 61).error().code(), ErrorCode::limit_exceeded);
}

}  // namespace
}  // namespace onnxmap::test
