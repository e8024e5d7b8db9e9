#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iterator>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "onnxmap/check.hpp"
#include "onnxmap/onnxmap.hpp"
#include "onnxmap/parameters.hpp"
#include "safety/models.hpp"
#include "support/exercise.hpp"

// Files made to turn a careless reader quadratic. Here their answers are checked, and tests/growth
// counts the work at two sizes.
namespace onnxmap::test {
namespace {

const std::size_t many = [] {
  const char* const size = std::getenv("ONNXMAP_CONTRIVED_SIZE");
  return size != nullptr ? std::strtoul(size, nullptr, 10) : 600;
}();

using Tally = std::map<std::string_view, std::size_t>;

/// Reads all of a model in every way, and counts its findings by code.
Tally read_and_check(const std::string& bytes, std::size_t nodes) {
  const Model model = Model::open(in_memory(bytes)).value();
  EXPECT_EQ(model.graph().node_size(), nodes);
  (void)Exercise(model);
  Tally tally;
  for_each_finding(model, [&](const Finding& finding) { ++tally[name_of(finding.code)]; });
  return tally;
}

std::string joined(const std::function<std::string(std::size_t)>& part) {
  std::string out;
  for (std::size_t i = 0; i < many; ++i) out += part(i);
  return out;
}

std::string model_with(const std::string& graph) {
  return model_around(bytes_field(7, graph_start() + graph));
}

std::string nested(int levels, std::string graph) {
  while (levels-- != 0) {
    graph = bytes_field(2, "b") + bytes_field(1, node_of("v0", "", graph_attribute(graph)));
  }
  return graph;
}

TEST(Contrived, OneGraphRecordForEachNode) {
  const std::string records = joined([](std::size_t i) {
    return bytes_field(7, "") +
           bytes_field(7,
                       bytes_field(1, node_of("absent", value_name(i + 1))) + bytes_field(5, ""));
  });
  EXPECT_EQ(read_and_check(model_with("") + records, many),
            (Tally{{"undefined_input", many}, {"missing_name", many}, {"bad_data_type", many}}));
}

TEST(Contrived, MergesAtEveryLevel) {
  std::string type = bytes_field(1, bytes_field(2, bytes_field(1, int_field(1, 3))));
  for (int level = 0; level < 5; ++level) type = bytes_field(4, bytes_field(1, type));
  const std::string input = bytes_field(1, "merged") + repeated(many, bytes_field(2, type));
  const std::string subgraph =
      bytes_field(1, "body") + int_field(20, 5) +
      repeated(many, bytes_field(6, bytes_field(2, "b") + bytes_field(1, node_of("absent", ""))));
  EXPECT_EQ(read_and_check(model_with(bytes_field(11, input) +
                                      bytes_field(1, node_of("v0", "", bytes_field(5, subgraph)))),
                           1),
            (Tally{{"undefined_input", many}}));
}

TEST(Contrived, OneNameForEverything) {
  const std::string tensor = int_field(2, 2) + bytes_field(8, "v0") + bytes_field(9, "x");
  const std::string parts = bytes_field(1, node_of("v0", "v0", bytes_field(3, "v0"))) +
                            bytes_field(5, tensor) + bytes_field(11, scalar_value("v0"));
  const std::string imports = repeated(many, bytes_field(8, ""));
  EXPECT_EQ(read_and_check(model_with(repeated(many, parts)) + imports, many),
            (Tally{{"redefined_value", many}, {"duplicate_name", 4 * many - 2}}));
}

TEST(Contrived, OneNodeWithAllTheNames) {
  const std::string lists = joined([](std::size_t i) {
    return bytes_field(1, "absent") + bytes_field(2, value_name(i + 1)) +
           bytes_field(5, bytes_field(1, value_name(i)) + int_field(20, 4) + bytes_field(5, ""));
  });
  const std::string long_name = bytes_field(3, std::string(10 * many, 'n'));
  EXPECT_EQ(read_and_check(model_with(bytes_field(1, node_of("v0", "", long_name + lists))), 1),
            (Tally{{"undefined_input", many}, {"bad_data_type", many}}));
}

TEST(Contrived, HugeGroupsBetweenTheFields) {
  const std::string group = group_field(99, repeated(many, int_field(1, 1)));
  const std::string nodes = repeated(many, bytes_field(1, node_of("absent", "")));
  const std::string inner = graph_attribute(group + bytes_field(2, "b") + nodes);
  const std::string graph = bytes_field(1, node_of("v0", "", group + inner)) + group + nodes;
  EXPECT_EQ(read_and_check(group + model_with(graph) + group, many + 1),
            (Tally{{"undefined_input", 2 * many}}));
}

TEST(Contrived, ManyFindingsAtTheBottomOfDeepGraphs) {
  const std::string bottom =
      bytes_field(2, "b") + repeated(many, bytes_field(1, node_of("absent", "")));
  EXPECT_EQ(read_and_check(model_with(nested(32, bottom)), 1), (Tally{{"undefined_input", many}}));
}

TEST(Contrived, ManySubgraphsUnderManyNames) {
  const std::string nodes = joined([](std::size_t i) {
    const std::string body =
        bytes_field(2, "b") + bytes_field(1, node_of(value_name(i / 2), "inner"));
    return bytes_field(1, node_of(value_name(i), value_name(i + 1), graph_attribute(body)));
  });
  EXPECT_EQ(read_and_check(model_with(nodes), many), Tally());
}

TEST(Contrived, SparseTensorsThatShareTheirIndices) {
  const Memory file =
      in_memory(joined([](std::size_t i) { return little_endian<std::uint64_t>(i); }));
  const auto size = static_cast<std::int64_t>(many);
  const std::string shared = int_field(1, size) + int_field(2, 7) + int_field(14, 1) +
                             bytes_field(13, bytes_field(1, "location") + bytes_field(2, "data"));
  const std::string sparse = bytes_field(1, shared) + bytes_field(2, shared) + int_field(3, size);
  OpenOptions options;
  options.external.resolver = [&](std::string_view /*location*/) { return Result<Memory>(file); };
  const Memory sequence = in_memory(int_field(2, 2) + repeated(many, bytes_field(4, sparse)));
  std::size_t unread = 0;
  for_each_finding(SequenceDocument::open(sequence, options).value(), [&](const Finding& finding) {
    EXPECT_EQ(finding.severity, Severity::warning);
    ++unread;
  });
  EXPECT_EQ(unread, many - 16);
}

TEST(Contrived, ACycleThroughEveryFunction) {
  const std::string functions = joined([](std::size_t i) {
    const std::string call = node_of("a", "b", bytes_field(4, value_name((i + 1) % many)));
    return bytes_field(25, bytes_field(1, value_name(i)) + bytes_field(4, "a") +
                               bytes_field(7, call) + bytes_field(9, "") + bytes_field(10, ""));
  });
  EXPECT_EQ(read_and_check(model_with("") + functions, 0),
            (Tally{{"recursive_function", 1}, {"function_limit", many > 10'000 ? 2 : 1}}));
}

TEST(Contrived, ALargeDefaultWithManyReferences) {
  const std::string body = bytes_field(2, "b") + repeated(many, bytes_field(1, node_of("a", "")));
  const std::string head = bytes_field(1, "k") + int_field(20, 5);
  const std::string use =
      bytes_field(7, node_of("a", "", bytes_field(5, head + bytes_field(21, "k"))));
  const std::string function = bytes_field(1, "F") + bytes_field(4, "a") + bytes_field(9, "") +
                               bytes_field(10, "") + bytes_field(11, head + bytes_field(6, body)) +
                               repeated(many, use);
  EXPECT_EQ(read_and_check(model_with("") + bytes_field(25, function), 0), Tally());
}

TEST(Contrived, ASliceForEachRowOfAPackedList) {
  constexpr std::size_t width = 256;
  const std::string tensor = bytes_field(1, varint(many) + varint(width)) + int_field(2, 2) +
                             bytes_field(5, std::string(many * width, '\7'));
  const std::string bytes = model_with(bytes_field(5, tensor));
  const Model model = Model::open(in_memory(bytes)).value();
  std::vector<std::byte> out(many * width);
  std::vector<LoadRequest> requests;
  for (std::int64_t row = 0; std::cmp_less(row, many); ++row) {
    requests.push_back({Slice::of(model.graph().initializer(0), {{0, row, row + 1}}).value(),
                        std::span(out).subspan(requests.size() * width, width)});
  }
  ASSERT_TRUE(load(requests, {.threads = 1}));
  EXPECT_TRUE(out == std::vector(out.size(), std::byte{7}));
}

TEST(Contrived, OneWellDescribedNodeReadsEveryParameter) {
  const std::string long_text = repeated(many, "MatMul/");
  const auto entry = [](std::uint32_t field, std::string_view key, const std::string& value) {
    return bytes_field(field, bytes_field(1, key) + bytes_field(2, value));
  };
  const std::string node =
      joined([&](std::size_t i) { return bytes_field(1, value_name(i)) + entry(9, "", ""); }) +
      bytes_field(3, "/" + long_text) + bytes_field(4, "MatMul") +
      entry(9, "pkg.onnxscript.rewriter.rule_name", long_text);
  const std::string graph =
      bytes_field(1, node) + joined([](std::size_t i) {
        return bytes_field(
            5, int_field(1, 0) + int_field(1, 0) + int_field(2, 1) + bytes_field(8, value_name(i)));
      });
  const std::string signature =
      entry(16, "pkg.torch.export.ExportedProgram.graph_signature",
            joined([](std::size_t i) { return "p: PARAMETER target='" + value_name(i) + "'\n"; }));
  for (const std::string& traces : {signature, bytes_field(5, bytes_field(8, "onnx::"))}) {
    const std::string bytes = model_with(graph + traces);
    const Model model = Model::open(in_memory(bytes)).value();
    EXPECT_EQ(parameters(model).value().at(many - 1).name, value_name(many - 1));
  }
}

// tests/growth must find this one quadratic.
TEST(Careless, WalksToEachNodeFromTheFirst) {
  const std::string bytes = model_with(repeated(many, bytes_field(1, node_of("v0", ""))));
  const Model model = Model::open(in_memory(bytes)).value();
  for (std::ptrdiff_t i = 0; std::cmp_less(i, many); ++i) {
    EXPECT_EQ(std::next(model.graph().node().begin(), i)->op_type(), "Op");
  }
}

}  // namespace
}  // namespace onnxmap::test
