#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "onnxmap/check.hpp"
#include "onnxmap/onnxmap.hpp"
#include "safety/models.hpp"

namespace onnxmap::test {
namespace {

TEST(Limits, RefuseEndlessGroupsWithoutUsingUpTheStack) {
  const Memory bytes = in_memory(model_around(bytes_field(7, repeated(1'000'000, tag(99, 3)))));
  EXPECT_EQ(Model::open(bytes).error().code(), ErrorCode::limit_exceeded);
  const Model lazy = Model::open(bytes, {.verify = Verify::lazy}).value();
  EXPECT_TRUE(lazy.graph().node().empty());
  EXPECT_EQ(lazy.verify().error().code(), ErrorCode::limit_exceeded);
}

TEST(Limits, CheckReachesTheHighestNesting) {
  std::string graph = bytes_field(2, "b");
  for (int level = 0; level < 333; ++level) {
    graph = bytes_field(2, "b") +
            bytes_field(1, node_of(level == 0 ? "absent" : "", "out", graph_attribute(graph)));
  }
  const Model model =
      Model::open(in_memory(model_around(bytes_field(7, graph))), {.limits = {.max_nesting = 1000}})
          .value();
  const std::vector<Finding> findings = check(model);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].field_path,
            "graph" + repeated(332, ".node[0].attribute[0].g") + ".node[0].input[0]");
}

TEST(Limits, AHugeSparseShapeIsCheckedButNotDensified) {
  const std::string one = int_field(1, 1) + int_field(2, 7) + int_field(7, 5);
  const auto sparse =
      DocumentOf<SparseTensorView>::open(in_memory(bytes_field(1, one) + bytes_field(2, one) +
                                                   int_field(3, std::int64_t{1} << 40)))
          .value();
  EXPECT_TRUE(check(sparse).empty());
  EXPECT_EQ(sparse.view().dense_byte_size().error().code(), ErrorCode::limit_exceeded);
}

TEST(Limits, WarningsCannotCrowdOutAnError) {
  const std::string nodes = repeated(6, bytes_field(1, node_of("v0", "", bytes_field(3, "twin")))) +
                            bytes_field(1, node_of("absent", ""));
  const Model model =
      Model::open(in_memory(model_around(bytes_field(7, graph_start() + nodes)))).value();
  std::string summary;
  for (const Finding& each : check(model, {.max_findings = 2})) {
    summary.append(name_of(each.severity)).append(" ").append(name_of(each.code)).append(", ");
  }
  EXPECT_EQ(summary,
            "warning duplicate_name, warning duplicate_name, error undefined_input, warning "
            "more_findings, ");
  EXPECT_EQ(check(model).size(), 6U);
}

}  // namespace
}  // namespace onnxmap::test
