#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <functional>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "onnxmap/stream.hpp"
#include "support/stream_agreement.hpp"
#include "support/temp_folder.hpp"

namespace onnxmap::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string model_with(const std::string& graph) { return int_field(1, 8) + bytes_field(7, graph); }

std::string uint8_tensor(std::int64_t size) { return int_field(1, size) + int_field(2, 2); }

/// The heads of nested records whose innermost one says that it holds `size` bytes.
std::string heads(std::initializer_list<std::uint32_t> innermost_first, std::uint64_t size) {
  std::string out;
  for (const std::uint32_t number : innermost_first) {
    out.insert(0, tag(number, 2) + varint(size + out.size()));
  }
  return out;
}

class Log : public StreamHandler {
 public:
  Result<void> on_header(const ModelView& record) override {
    return add("header " + std::string(MessageView(record).set_fields().at(0).name()));
  }
  Result<void> on_node(const NodeView& node) override {
    if (inspect_node) inspect_node(node);
    return add(std::string(node.op_type()) + " " + node.field_path());
  }
  Result<void> on_value_info(const ValueInfoView& value, ValueRole role) override {
    return add((role == ValueRole::input ? "input " : "other ") + std::string(value.name()));
  }
  bool wants_payload(const PayloadStart& start) override { return start.so_far.name() != "skip"; }
  Result<void> on_chunk(const PayloadChunk& chunk) override {
    chunk_bytes += chunk.bytes.size();
    largest_chunk = std::max(largest_chunk, chunk.bytes.size());
    return {};
  }
  Result<void> on_tensor(const StreamedTensor& streamed) override {
    const Result<Bytes> bytes = streamed.tensor.bytes();
    return add("tensor " + std::string(streamed.name) + " " +
               std::string(bytes ? as_text(*bytes) : name_of(bytes.error().code())));
  }
  Result<void> on_end(const View& /*root*/, std::uint64_t size) override {
    return add("end " + std::to_string(size));
  }

  Result<void> read(std::string_view bytes, const StreamOptions& options = {},
                    std::size_t piece = 1) {
    return push_in_pieces(bytes, *this, options, [&] { return piece; });
  }

  std::vector<std::string> events;
  std::function<void(const NodeView&)> inspect_node;
  std::uint64_t chunk_bytes = 0;
  std::size_t largest_chunk = 0;

 private:
  Result<void> add(const std::string& event) {
    events.push_back(event);
    if (event.starts_with("Stop")) return Error(ErrorCode::unsupported, "enough");
    return {};
  }
};

TEST(StreamReader, DeliversEachMessageAfterWhatIsInsideIt) {
  const std::string value =
      bytes_field(5, bytes_field(9, "ab") + uint8_tensor(2)) + bytes_field(1, "value");
  const std::string constant =
      bytes_field(5, value) + bytes_field(4, "Constant") + bytes_field(2, "k");
  const std::string body = bytes_field(6, bytes_field(1, constant) + bytes_field(2, "body"));
  const std::string model =
      model_with(bytes_field(1, bytes_field(4, "Loop") + bytes_field(5, body)) +
                 bytes_field(11, bytes_field(1, "x"))) +
      bytes_field(8, int_field(2, 17));
  Log log;
  log.inspect_node = [](const NodeView& node) {
    const AttributeView attribute = node.attribute(0);
    EXPECT_EQ(attribute.g().node_size(), 0U);
    EXPECT_EQ(attribute.g().name(), node.op_type() == "Loop" ? "body" : "");
    EXPECT_EQ(attribute.t().dims(0), node.op_type() == "Loop" ? 0 : 2);
  };
  ASSERT_TRUE(log.read(model));
  EXPECT_THAT(log.events,
              ElementsAre("header ir_version", "tensor k streamed",
                          "Constant graph.node[0].attribute[0].g.node[0]", "Loop graph.node[0]",
                          "input x", "header opset_import", "end " + std::to_string(model.size())));
}

TEST(StreamReader, SkipsThePayloadsThatAreNotWanted) {
  const auto tensor = [](std::string_view name, std::string_view data) {
    return bytes_field(5, bytes_field(8, name) + bytes_field(9, data));
  };
  Log log;
  ASSERT_TRUE(log.read(model_with(tensor("skip", "12345") + tensor("take", "123"))));
  EXPECT_EQ(log.chunk_bytes, 3U);
}

TEST(StreamReader, PassesAHugeConstantInASubgraphThroughATinyLimit) {
  constexpr std::uint64_t size = std::uint64_t{33} << 30U;  // Its lengths need six bytes.
  const std::vector<std::byte> zeros(1 << 20);
  Log log;
  StreamReader reader(log, {.limits = {.max_record = 4096}});
  ASSERT_TRUE(reader.push(in_memory(heads({9, 5, 5, 1, 6, 5, 1, 7}, size)).bytes));
  for (std::uint64_t done = 0; done < size; done += zeros.size()) ASSERT_TRUE(reader.push(zeros));
  log.inspect_node = [](const NodeView& node) { EXPECT_EQ(node.attribute_size(), 1U); };
  ASSERT_TRUE(reader.finish());
  EXPECT_EQ(log.chunk_bytes, size);
  EXPECT_EQ(log.largest_chunk, 256U << 10U);
  EXPECT_THAT(log.events, ::testing::Contains(" graph.node[0].attribute[0].g.node[0]"));
}

TEST(StreamReader, RefusesBadInputWithItsCauseAndPlace) {
  const std::string sound = model_with(bytes_field(1, bytes_field(4, "Relu")));
  const struct {
    std::string bytes;
    ErrorCode code;
    std::string_view words;
  } cases[] = {
      {"", ErrorCode::empty_file, "empty"},
      {int_field(1, 8), ErrorCode::no_graph, "it has no graph"},
      {sound.substr(0, 9), ErrorCode::truncated, "cut short: expected at least 12 bytes, found 9"},
      {sound + "\x42", ErrorCode::truncated, "(at opset_import[0], byte 12)"},
      {sound + tag(99, 2) + varint(~0ULL), ErrorCode::truncated, "longer than any stream"},
      {sound + std::string(9000, 0), ErrorCode::zero_padded, "zeros after 12 bytes"},
      {sound + std::string("\0\0x", 3), ErrorCode::malformed, "field number 0"},
      {sound + std::string("\x80\0\0", 3), ErrorCode::malformed, "field number 0"},
      {model_with(bytes_field(1, "") + bytes_field(1, "\x22\x05")), ErrorCode::malformed,
       "(at graph.node[1].op_type, byte 8)"},
      {model_with(bytes_field(11, bytes_field(2, "\x0A\x05"))), ErrorCode::malformed,
       "(at graph.input[0].type.tensor_type, byte 8)"},
      {"<!DOCTYPE html><html>", ErrorCode::wrong_format, "HTML"},
      {heads({6}, std::uint64_t{1} << 33U) + std::string(600, '\1'), ErrorCode::limit_exceeded,
       "record limit"},
  };
  for (const auto& each : cases) {
    const Result<void> read = Log().read(each.bytes, {.name = "pipe"});
    ASSERT_FALSE(read) << each.words;
    EXPECT_EQ(read.error().code(), each.code) << each.words;
    EXPECT_THAT(read.error().message(), HasSubstr(each.words));
    EXPECT_EQ(read.error().file(), "pipe");
  }
}

TEST(StreamReader, LimitsWhatItHoldsTheSameForAnySplit) {
  std::string numbers;
  for (int i = 0; i < 100; ++i) numbers += int_field(8, i);
  const std::string node = bytes_field(1, bytes_field(5, numbers));
  const std::string model = model_with(node + node + node);
  for (std::uint64_t limit = 150; limit < 400; ++limit) {
    const Result<void> whole = Log().read(model, {.limits = {.max_record = limit}}, model.size());
    const Result<void> split = Log().read(model, {.limits = {.max_record = limit}});
    ASSERT_EQ(whole ? "" : whole.error().message(), split ? "" : split.error().message());
    if (limit < node.size() || limit > node.size() + 100) {
      EXPECT_EQ(whole.has_value(), limit > node.size());
    }
  }
}

TEST(StreamReader, KeepsAHandlersErrorAndEndsOnce) {
  const std::string stop = bytes_field(1, bytes_field(4, "Stop"));
  Log log;
  StreamReader reader(log);
  EXPECT_EQ(reader.push(in_memory(model_with(stop + stop)).bytes).error().message(), "enough");
  EXPECT_EQ(reader.finish().error().message(), "enough");
  EXPECT_EQ(log.events.size(), 2U);

  reader = StreamReader(log);
  ASSERT_TRUE(reader.push(in_memory(model_with("")).bytes) && reader.finish());
  EXPECT_EQ(reader.finish().error().code(), ErrorCode::invalid_argument);
}

TEST(StreamReader, FindsExternalDataByFolderOrResolver) {
  const std::string tensor =
      bytes_field(5, uint8_tensor(2) + int_field(14, 1) +
                         bytes_field(13, bytes_field(1, "location") + bytes_field(2, "data")));
  const std::string model = model_with(tensor + tensor);
  const TempFolder folder;
  folder.write("data", "ok");
  int calls = 0;
  const Resolver resolver = [&](std::string_view /*location*/) {
    ++calls;
    return in_memory("hi");
  };
  const auto second_tensor = [&](const ExternalOptions& external) {
    Log log;
    EXPECT_TRUE(log.read(model, {.open = {.external = external}}));
    return log.events.at(2);
  };
  EXPECT_EQ(second_tensor({}), "tensor  not_found");
  EXPECT_EQ(second_tensor({.base_folder = folder.path()}), "tensor  ok");
  EXPECT_EQ(second_tensor({.resolver = resolver}), "tensor  hi");
  EXPECT_EQ(calls, 1);
}

TEST(ReadStream, TakesAStandardStreamEvenOneThatThrows) {
  std::istringstream in(model_with(""));
  in.exceptions(std::ios::failbit | std::ios::eofbit);
  Log log;
  ASSERT_TRUE(read_stream(in, log));
  EXPECT_EQ(log.events.back(), "end 4");

  const TempFolder folder;
  std::ifstream missing(folder.path() / "missing");
  EXPECT_EQ(read_stream(missing, log).error().code(), ErrorCode::io_error);
  EXPECT_EQ(read_stream(folder.path() / "missing", log).error().code(), ErrorCode::not_found);
}

TEST(ReadStream, WaitsOnANonBlockingPipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe2(ends.data(), O_NONBLOCK), 0);
  const std::jthread writer([&] {
    for (const char byte : model_with("")) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      EXPECT_EQ(::write(ends[1], &byte, 1), 1);
    }
    ::close(ends[1]);
  });
  Log log;
  EXPECT_TRUE(read_stream(ends[0], log));
  EXPECT_EQ(log.events.back(), "end 4");
  EXPECT_EQ(::close(ends[0]), 0);
}

}  // namespace
}  // namespace onnxmap::test
