#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

#include "onnxmap/onnxmap.hpp"
#include "reference/random_message.hpp"
#include "support/compare.hpp"
#include "support/wire_cases.hpp"

namespace onnxmap::test {
namespace {

void expect_agreement(const std::string& bytes, MessageType type) {
  const pb::LogSilencer about_utf8;
  for (const Verify verify : {Verify::eager, Verify::lazy}) {
    EXPECT_EQ(disagreement(bytes, type, verify), "")
        << name_of(type) << ' ' << escape(bytes.substr(0, 300));
  }
}

TEST(Parsing, LibprotobufReadsTheWireCasesAlike) {
  const pb::LogSilencer about_utf8;
  for (const std::string& pad : {std::string(), padding()}) {
    for (const WireCase& each : wire_cases(pad)) {
      SCOPED_TRACE(each.rule);
      EXPECT_EQ(new_reference(each.type)->ParseFromString(each.bytes), each.expected.has_value());
      expect_agreement(each.bytes, each.type);
    }
  }
}

TEST(Parsing, AgreesOnLongListsOfIntegersWithAnyByteChanged) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 150; ++round) {
    std::string list;
    for (std::uint64_t count = 120 + random() % 200; count != 0; --count) {
      // The tag's own value comes often, and so do numbers of every length.
      const std::uint64_t number = random() % 3 == 0 ? 0x40 : random() >> random() % 64;
      list += int_field(8, static_cast<std::int64_t>(number));
    }
    expect_agreement(list + int_field(20, 7), MessageType::attribute);
    const char others[] = {'\x40', '\x42', '\x80', '\xFF', '\0'};
    list.replace(random() % list.size(), 1, round % 4 == 0 ? 1 + random() % 12 : 1,
                 others[random() % sizeof others]);
    expect_agreement(list, MessageType::attribute);
  }
}

TEST(Parsing, AgreesAtTheEdgesOfTheFastPath) {
  for (const std::size_t count : {127, 128, 129}) {
    std::string inputs;
    for (std::size_t i = 0; i < count; ++i) inputs += bytes_field(1, std::to_string(i));
    for (std::size_t size = 16'370; size < 16'390; size += 3) {
      const std::string node = inputs + bytes_field(6, std::string(size - inputs.size(), 'd'));
      expect_agreement(bytes_field(1, node) + bytes_field(1, inputs), MessageType::graph);
    }
  }
}

TEST(Parsing, TheComparisonSeesDifferences) {
  const auto ours = TensorDocument::open(in_memory(int_field(1, 2) + int_field(1, 3)));
  onnx::TensorProto theirs;
  theirs.add_dims(2);
  EXPECT_EQ(first_difference(theirs, ours->view()), ".dims (size)");
  theirs.add_dims(4);
  EXPECT_EQ(first_difference(theirs, ours->view()), ".dims[1] (value)");
  theirs.set_dims(1, 3);
  theirs.mutable_unknown_fields()->AddVarint(99, 1);
  EXPECT_EQ(first_difference(theirs, ours->view()), " (unknown fields)");
  theirs.set_name("");
  EXPECT_EQ(first_difference(theirs, ours->view()), ".name (presence)");
}

TEST(Parsing, AgreesOnOnnxTestData) {
  if (!std::filesystem::exists(ONNX_TEST_DATA)) GTEST_SKIP() << "libonnx-testdata is not installed";
  std::size_t models = 0;
  std::size_t values = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(ONNX_TEST_DATA)) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() != ".onnx" && path.extension() != ".pb") continue;
    SCOPED_TRACE(path.string());
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    const std::string bytes = std::move(content).str();
    const bool is_model = path.extension() == ".onnx";
    ++(is_model ? models : values);
    // Nothing in a .pb file says what it holds, but a tensor begins with its shape or type.
    const bool is_tensor = bytes.starts_with('\x08') || bytes.starts_with('\x10');
    using enum MessageType;
    expect_agreement(bytes, is_model ? model : tensor);
    const std::string folder = path.string();
    const bool holds_containers = folder.find("seq") != std::string::npos ||
                                  folder.find("opt") != std::string::npos || !is_tensor;
    if (is_model || !holds_containers) continue;
    for (const MessageType type : {sequence, optional, map}) expect_agreement(bytes, type);
  }
  EXPECT_GT(models, 1000U);
  EXPECT_GT(values, 3000U);
}

TEST(Parsing, AgreesOnRandomMergedAndDamagedMessages) {
  std::mt19937_64 random(1);
  for (const MessageType type : message_types()) {
    for (int round = 0; round < 24 && !HasFailure(); ++round) {
      std::string bytes = random_message(type, random, 2);
      expect_agreement(bytes, type);
      bytes += random_message(type, random, 2);
      expect_agreement(bytes, type);
      for (int change = 0; change < 4 && !bytes.empty(); ++change) {
        std::string damaged = bytes;
        const std::size_t at = random() % bytes.size();
        damaged[at] = static_cast<char>(damaged[at] ^ (1 << (random() % 8)));
        expect_agreement(damaged, type);
      }
    }
  }
}

TEST(Parsing, LibprotobufReadsTheSerializedPiecesOfAMergedGraph) {
  std::mt19937_64 random(2);
  std::string bytes;
  for (int piece = 0; piece < 3; ++piece) {
    bytes += bytes_field(7, random_message(MessageType::graph, random, 2)) + int_field(1, piece);
  }
  onnx::ModelProto whole;
  ASSERT_TRUE(whole.ParseFromString(bytes));
  const auto model = Model::open(in_memory(bytes));

  const std::vector<Bytes> pieces = model->graph().serialized();
  EXPECT_EQ(pieces.size(), 3U);
  onnx::GraphProto graph;
  for (const Bytes piece : pieces) ASSERT_TRUE(graph.MergeFromString(std::string(as_text(piece))));
  EXPECT_EQ(graph.SerializeAsString(), whole.graph().SerializeAsString());
  EXPECT_EQ(as_text(model->graph().node(0).serialized().at(0)),
            whole.graph().node(0).SerializeAsString());
}

}  // namespace
}  // namespace onnxmap::test
