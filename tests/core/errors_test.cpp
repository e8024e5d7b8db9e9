#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/helpers.hpp"
#include "support/temp_folder.hpp"

namespace onnxmap::test {
namespace {

using testing::HasSubstr;

// NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move, performance-move-const-arg)
TEST(Errors, SurviveBeingMovedFrom) {
  Result<int> number = Error(ErrorCode::truncated, "cut short");
  Result<void> nothing = number.error();
  Error error = number.error();
  const Result<int> taken = std::move(number);
  Result<void> assigned = Error(ErrorCode::io_error, "another");
  assigned = std::move(nothing);
  const Error last = std::move(error);
  for (const Error& each :
       {number.error(), nothing.error(), error, taken.error(), assigned.error(), last}) {
    EXPECT_EQ(each.code(), ErrorCode::truncated);
    EXPECT_EQ(each.message(), "cut short");
  }
}
// NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move, performance-move-const-arg)

TEST(Errors, SayWhatWasGivenForAPath) {
  for (const char* url : {"https://me:s3cr3t@host/m.onnx?s3cr3t", "https:/me:s3cr3t@host/m.onnx"}) {
    const Error error = Model::open(url).error();
    EXPECT_EQ(error.file(), "https://host/m.onnx");
    EXPECT_THAT(error.reason(), HasSubstr("url_source"));
  }
  for (const char* near : {" https://host/m.onnx?s3cr3t", "host.org/m.onnx?s3cr3t",
                           "me:s3cr3t@host/m.onnx", "/folder/host/m.onnx?sig=s3cr3t"}) {
    EXPECT_THAT(Model::open(near).error().message(), testing::Not(HasSubstr("s3cr3t")));
    EXPECT_THAT(file_source(near).error().message(), testing::Not(HasSubstr("s3cr3t")));
  }
  const std::string message = Model::open(std::string(5000, 'x')).error().message();
  EXPECT_THAT(message, HasSubstr("open it as memory"));
  EXPECT_LT(message.size(), 300U);
}

TEST(Errors, GiveTheCodeTheRecordAndTheField) {
  struct Case {
    std::string graph;  ///< Ends with the bad record.
    std::string record;
    const char* path;
  };
  const std::string good = node_record("good", {"a"}, {"b"});
  const std::string overrun = tag(3, 2) + "\x09n";
  const std::string ragged = bytes_field(4, "12345");
  const std::string overlong = tag(3, 0) + varint(1, 11);
  const std::string cut_run = bytes_field(8, "\x01\x80");
  const std::string long_node = tag(1, 2) + "\x7F";
  const std::vector<Case> cases = {
      {good + bytes_field(1, overrun), overrun, "graph.node[1].name"},
      {good + good + long_node, long_node, "graph.node[2]"},
      {bytes_field(5, "") + bytes_field(5, ragged), ragged, "graph.initializer[1].float_data"},
      {node_record("", {}, {}, attribute_record("a", overlong)), overlong,
       "graph.node[0].attribute[0].i"},
      {node_record("", {}, {}, attribute_record("a", cut_run)), cut_run,
       "graph.node[0].attribute[0].ints"},
      {good + tag(60, 7), tag(60, 7), "graph"},
  };
  for (const Case& each : cases) {
    SCOPED_TRACE(each.path);
    const std::string bytes = model_of(each.graph);
    const std::string tail = bytes_field(8, std::string(200, '\x10'));
    const auto lazy = Model::open(in_memory(bytes + tail), {.verify = Verify::lazy});
    describe(lazy->view());
    const Error eager = Model::open(in_memory(bytes + tail)).error();
    for (const Error& error : {eager, lazy->damage().value_or(Error(ErrorCode::io_error, ""))}) {
      EXPECT_EQ(error.code(), ErrorCode::malformed);
      EXPECT_EQ(error.offset().value_or(0), bytes.size() - each.record.size());
      EXPECT_EQ(error.field_path(), each.path);
      EXPECT_THAT(error.message(), HasSubstr(each.path));
    }
  }
}

TEST(Errors, DamageInAReplacedMemberNamesThatMember) {
  const std::string bytes = bytes_field(5, tag(1, 0)) + bytes_field(4, "");
  const Error error = Document::open(in_memory(bytes), MessageType::type).error();
  EXPECT_EQ(error.code(), ErrorCode::malformed);
  EXPECT_EQ(error.field_path(), "map_type");
}

TEST(Errors, EveryCutIsRefusedOrLosesOnlyWholeRecords) {
  const std::string whole_graph = model_of(node_record("n", {"a"}, {"b"}));
  const std::string bytes = whole_graph + bytes_field(8, int_field(2, 17));
  for (const Verify verify : {Verify::eager, Verify::lazy}) {
    for (std::size_t size = 0; size < whole_graph.size(); ++size) {
      const auto model = Model::open(in_memory(bytes.substr(0, size)), {.verify = verify});
      using enum ErrorCode;
      EXPECT_EQ(model.error().code(), size == 0 ? empty_file : size == 2 ? no_graph : truncated);
    }
  }
  EXPECT_TRUE(Model::open(in_memory(whole_graph)));
  const Error error = Model::open(in_memory(bytes.substr(0, bytes.size() - 1))).error();
  EXPECT_EQ(error.field_path(), "opset_import[0]");
  EXPECT_THAT(error.reason(), HasSubstr(std::to_string(bytes.size())));
}

TEST(Errors, NameTheFileWithItsTextEscaped) {
  const TempFolder folder;
  const std::filesystem::path missing = folder.path() / "no\nsuch.onnx";
  const Error error = Model::open(missing).error();
  EXPECT_EQ(name_of(error.code()), "not_found");
  EXPECT_EQ(error.file(), missing.string());
  EXPECT_THAT(error.message(), HasSubstr("no\\x0asuch.onnx"));
  EXPECT_EQ(Model::open(folder.path()).error().code(), ErrorCode::not_a_regular_file);
  EXPECT_EQ(Model::open(folder.write("empty.onnx", "")).error().code(), ErrorCode::empty_file);
}

TEST(Errors, TheNestingLimitCanBeRaised) {
  std::string graph;
  for (int level = 0; level < 50; ++level) {
    graph = bytes_field(1, bytes_field(5, bytes_field(6, graph)));
  }
  const Memory bytes = in_memory(model_of(graph));
  const auto open_with = [&](std::uint32_t limit) {
    return Model::open(bytes, {.limits = {.max_nesting = limit}});
  };
  EXPECT_EQ(Model::open(bytes).error().code(), ErrorCode::limit_exceeded);
  EXPECT_EQ(open_with(150).error().code(), ErrorCode::limit_exceeded);
  EXPECT_TRUE(open_with(151));
  EXPECT_EQ(open_with(1001).error().code(), ErrorCode::invalid_argument);
}

TEST(LazyDamage, ReadsAsAbsenceAndIsRecordedWhenMet) {
  const std::string bad = node_record("bad", {"x"}, {}, tag(4, 2) + "\x09Relu");
  const auto model =
      Model::open(in_memory(model_of(bad + node_record("good", {}, {}))), {.verify = Verify::lazy});
  EXPECT_EQ(model->graph().node(1).name(), "good");
  EXPECT_FALSE(model->damage());
  EXPECT_EQ(describe(model->graph().node(0)), "input=[x] name=bad");
  EXPECT_TRUE(model->damage());
  EXPECT_EQ(model->verify().error().field_path(), "graph.node[0].op_type");
}

TEST(LazyDamage, ATensorsPackedIntegersAreCheckedOnlyWhenRead) {
  for (const std::string& bad : {std::string("\x80"), varint(1, 11)}) {
    const auto tensor = parse_as<TensorView>(bytes_field(7, "\x05" + bad));
    EXPECT_FALSE(tensor.damage());
    describe(tensor.view());
    const Error error = tensor.damage().value_or(Error(ErrorCode::io_error, ""));
    EXPECT_EQ(error.code(), ErrorCode::malformed);
    EXPECT_EQ(error.field_path(), "int64_data");
  }
}

TEST(ResultDeathTest, TheMissingSideAbortsWithTheReason) {
  const Result<int> failed = Error(ErrorCode::unsupported, "not today");
  EXPECT_EQ(failed.value_or(3), 3);
  EXPECT_DEATH_IF_SUPPORTED((void)*failed, "not today");
  EXPECT_DEATH_IF_SUPPORTED((void)Result<int>(1).error(), "successful");
}

}  // namespace
}  // namespace onnxmap::test
