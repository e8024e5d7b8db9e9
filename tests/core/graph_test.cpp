#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/helpers.hpp"

namespace onnxmap::test {
namespace {

Result<Names> order_of(const DocumentOf<GraphView>& graph) {
  const Result<std::vector<NodeView>> order = graph.view().topological_order();
  if (!order) return order.error();
  return names_of(*order);
}

TEST(TopologicalOrder, IsTheFilesOwnIfThatIsOne) {
  const auto graph =
      parse_as<GraphView>(node_record("b", {"x"}, {"1"}) + node_record("a", {"x", ""}, {"2", ""}) +
                          node_record("d", {"", "2"}, {"3"}) + node_record("c", {"3", "1"}, {"4"}));
  EXPECT_EQ(order_of(graph).value(), (Names{"b", "a", "d", "c"}));
}

TEST(TopologicalOrder, FollowsWhatSubgraphsCaptureButNotWhatTheyHide) {
  const std::string hides_late = bytes_field(11, bytes_field(1, "late"));
  const std::string body = hides_late + node_record("inner", {"early", "late"}, {"t"});
  const auto graph = parse_as<GraphView>(
      node_record("late", {"y"}, {"late"}) +
      node_record("loop", {}, {"y"}, attribute_record("body", bytes_field(6, body))) +
      node_record("early", {}, {"early"}));
  EXPECT_EQ(order_of(graph).value(), (Names{"early", "loop", "late"}));
}

TEST(TopologicalOrder, TakesALongChainBackwards) {
  constexpr int length = 30000;
  std::string nodes;
  for (int n = length; n > 0; --n) {
    nodes += node_record(std::to_string(n), {std::to_string(n - 1)}, {std::to_string(n)});
  }
  const auto graph = parse_as<GraphView>(nodes);
  const Names order = order_of(graph).value();
  ASSERT_EQ(order.size(), std::size_t{length});
  for (std::size_t n = 0; n < order.size(); ++n) ASSERT_EQ(order[n], std::to_string(n + 1));
}

TEST(TopologicalOrder, NamesANodeOnACycle) {
  for (const std::string& cycle : {node_record("", {"p"}, {"p"}),
                                   node_record("", {"q"}, {"p"}) + node_record("", {"p"}, {"q"})}) {
    const auto graph = parse_as<GraphView>(node_record("", {"p"}, {"outside"}) + cycle);
    const Error error = order_of(graph).error();
    EXPECT_EQ(error.code(), ErrorCode::bad_graph);
    EXPECT_THAT(error.reason(), testing::HasSubstr("'p'"));
  }
}

TEST(Subgraphs, AreThoseOfEveryAttribute) {
  const auto named = [](std::uint32_t field, std::string_view name) {
    return bytes_field(field, bytes_field(2, name));
  };
  const auto node = parse_as<NodeView>(attribute_record("one", named(6, "a")) +
                                       attribute_record("none", int_field(3, 1)) +
                                       attribute_record("many", named(11, "b") + named(11, "c")));
  EXPECT_EQ(names_of(node.view().subgraphs()), (Names{"a", "b", "c"}));
}

TEST(FindType, TakesWhatIsStatedBeforeAnInitializers) {
  const auto stated = [](std::uint32_t list, std::string_view name, int element) {
    return bytes_field(
        list, bytes_field(1, name) + bytes_field(2, bytes_field(1, int_field(1, element))));
  };
  const auto weight = [](std::string_view name) {
    return int_field(1, 2) + int_field(1, 3) + int_field(2, 10) + bytes_field(8, name);
  };
  const auto document = parse_as<GraphView>(
      stated(11, "x", 1) + stated(13, "x", 2) + stated(12, "y", 0) + stated(13, "y", 7) +
      stated(13, "untyped", 0) + stated(11, "fed", 6) + bytes_field(5, weight("fed")) +
      bytes_field(5, weight("w")) + bytes_field(15, bytes_field(1, weight("s")) + int_field(3, 9)));
  const auto type_of = [&](std::string_view value) {
    const std::optional<TypeView> type = document.view().find_type(value);
    return type ? describe(type->tensor_type()) : "(none)";
  };
  EXPECT_EQ(type_of("x"), "elem_type=1");
  EXPECT_EQ(type_of("y"), "elem_type=7");
  EXPECT_EQ(type_of("fed"), "elem_type=6");
  EXPECT_EQ(type_of("w"), "elem_type=10 shape={dim=[{dim_value=2},{dim_value=3}]}");
  EXPECT_EQ(type_of("s"), "elem_type=10 shape={dim=[{dim_value=9}]}");
  EXPECT_EQ(type_of("untyped"), "(none)");
  EXPECT_EQ(type_of("absent"), "(none)");
}

}  // namespace
}  // namespace onnxmap::test
