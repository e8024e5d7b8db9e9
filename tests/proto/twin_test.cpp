#include "proto/twin/twin.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "onnxmap/proto/raw_data.hpp"
#include "onnxmap/reflection.hpp"
#include "proto/models.hpp"
#include "support/random_model.hpp"
#include "support/temp_folder.hpp"
#include "support/wire_cases.hpp"

namespace onnxmap::test {
namespace {

std::string type_name(MessageType type) { return "onnx." + std::string(name_of(type)); }

/// With weights in every list.
std::string tensor_with_weights() {
  std::string numbers;
  for (std::uint64_t i = 0; i < 200; ++i) numbers += varint(i * i * i - 5, i % 7);
  const std::string bytes(320, '\x3D');
  return int_field(2, 1) + bytes_field(4, bytes) + bytes_field(5, numbers) +
         bytes_field(7, numbers) + bytes_field(9, bytes) + bytes_field(10, bytes) +
         bytes_field(11, numbers);
}

TEST(Twins, HaveTheSameConstants) {
  EXPECT_EQ(twins_differ(&Twin::constants), "");
  EXPECT_NE(on_dropin.constants().find("FLOAT6E3M2;1;1;28;"), std::string::npos);
}

TEST(Twins, AgreeOnEveryAccessorOfEveryField) {
  RandomMessages random(1);
  for (const MessageType type : message_types()) {
    for (const std::string& bytes : {std::string(), random.encode(random.make(type, 1), type)}) {
      EXPECT_EQ(twins_differ(&Twin::edit_each, type_name(type), bytes), "") << name_of(type);
    }
  }
  EXPECT_EQ(twins_differ(&Twin::edit_each, "onnx.TensorProto", tensor_with_weights()), "");
}

TEST(Twins, AgreeOnRandomEdits) {
  RandomMessages random(2);
  for (std::uint64_t seed = 0; seed < 8 && !HasFailure(); ++seed) {
    for (const MessageType type : message_types()) {
      const std::string bytes = random.encode(random.make(type, 2), type, every_liberty);
      EXPECT_EQ(twins_differ(&Twin::edit_randomly, type_name(type), bytes, seed, 32), "")
          << name_of(type) << ' ' << seed;
    }
    EXPECT_EQ(
        twins_differ(&Twin::edit_randomly, "onnx.TensorProto", tensor_with_weights(), seed, 64),
        "");
  }
}

TEST(Twins, AgreeOnEditsToAGraphLargeEnoughForSlabs) {
  std::string graph;
  for (std::size_t i = 0; i < 40; ++i) {
    const std::string name(i * 2, 'n');
    const std::string note = bytes_field(9, bytes_field(1, name) + bytes_field(2, name + name));
    graph +=
        bytes_field(1, bytes_field(1, name) + bytes_field(1, "x") + bytes_field(3, name) + note);
  }
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    EXPECT_EQ(twins_differ(&Twin::edit_randomly, "onnx.GraphProto", graph, seed, 64), "");
  }
}

TEST(Twins, AgreeOnProtobufsRules) {
  const TempFolder folder;
  const std::string scratch = folder.path() / "scratch";
  for (const WireCase& each : wire_cases("")) {
    EXPECT_EQ(twins_differ(&Twin::read, type_name(each.type), each.bytes), "") << each.rule;
    EXPECT_EQ(twins_differ(&Twin::transfer, type_name(each.type), each.bytes, scratch), "")
        << each.rule;
  }
}

TEST(Twins, AgreeOnWritingLengthsAndNumbersAtEachStepInSize) {
  const TempFolder folder;
  const auto difference = [&](const std::string& tensor, const std::string& integers) {
    const std::string attribute = bytes_field(5, bytes_field(5, tensor) + integers);
    const std::string node = bytes_field(1, attribute + attribute);
    return twins_differ(&Twin::transfer, "onnx.GraphProto", node + bytes_field(5, tensor) + node,
                        std::string(folder.path() / "scratch"));
  };
  for (std::size_t size = 54; size < 132; ++size) {
    EXPECT_EQ(difference(bytes_field(7, std::string(size, 1)), ""), "") << size;
    EXPECT_EQ(difference(bytes_field(4, std::string(size / 4 * 4, 1)), ""), "") << size;
  }
  for (unsigned bits = 7; bits < 64; bits += 7) {
    for (const std::uint64_t number : {(1ULL << bits) - 1, 1ULL << bits}) {
      const std::string run = varint(number) + varint(1) + varint(number) + varint(2) + varint(3);
      EXPECT_EQ(difference(bytes_field(5, run) + bytes_field(11, run), bytes_field(8, run)), "")
          << number;
    }
  }
}

TEST(Twins, AgreeOnOddAndDamagedEncodings) {
  RandomMessages random(3);
  for (int round = 0; round < 8 && !HasFailure(); ++round) {
    for (const MessageType type : message_types()) {
      std::string bytes = random.encode(random.make(type, 2), type, every_liberty);
      EXPECT_EQ(twins_differ(&Twin::read, type_name(type), bytes), "") << name_of(type);
      if (bytes.empty()) continue;
      char& damaged = bytes[random.below(bytes.size())];
      damaged = static_cast<char>(damaged ^ (1 << random.below(8)));
      EXPECT_EQ(twins_differ(&Twin::read, type_name(type), bytes), "") << name_of(type);
    }
  }
}

TEST(Twins, AgreeOnALongNumberAnywhereInAPackedRun) {
  for (std::size_t before = 0; before < 290; ++before) {
    for (const std::size_t width : {10, 11}) {
      std::string run = std::string(before, 1) + varint(1, width);
      run.resize(300, 1);
      EXPECT_EQ(twins_differ(&Twin::read, "onnx.TensorProto", bytes_field(7, run)), "") << before;
    }
  }
}

TEST(Twins, AgreeOnAFileLargeEnoughToMap) {
  const TempFolder folder;
  const std::string scratch = folder.path() / "scratch";
  const std::string weights = tensor_with_weights() + bytes_field(9, std::string(1 << 20, 'w'));
  const std::string model = int_field(1, 8) + bytes_field(7, bytes_field(5, weights));
  for (const std::string& bytes : {model, model + std::string(9, '\0'), model + "\x3A"}) {
    EXPECT_EQ(twins_differ(&Twin::transfer, "onnx.ModelProto", bytes, scratch), "");
  }
}

/// Weights of every size that is treated differently, which start `shift` bytes later.
std::string model_of_many_sizes(std::size_t shift) {
  std::string integers;
  for (std::uint64_t i = 0; i < 600; ++i) integers += varint(i * i - 5);
  std::string graph = bytes_field(2, std::string(shift, 'g'));
  for (const std::size_t size : {8, 400, 4000, 20'000, 140'000}) {
    graph += bytes_field(5, bytes_field(9, weights(size)));
    graph += bytes_field(5, bytes_field(4, weights(size)) + bytes_field(7, integers));
  }
  return bytes_field(7, graph) + bytes_field(6, weights(1 << 20));
}

void expect_agreement_on_weights(bool is_aligned) {
  const TempFolder folder;
  proto::set_aligned_weights(is_aligned);
  std::uint64_t seed = 0;
  for (std::size_t shift = 0; shift < 16; ++shift) {
    const std::string model = model_of_many_sizes(shift);
    for (int route = 0; route < route_count && !testing::Test::HasFailure(); ++route) {
      const Handling how{model, folder.path() / "model.onnx", Route{route}, is_aligned, ++seed, 24};
      EXPECT_EQ(twins_differ(&Twin::handle_weights, how), "") << shift << ' ' << route;
    }
  }
  proto::set_aligned_weights(true);
}

TEST(Twins, AgreeOnPointersToWeightsAtEveryAlignmentAndByEveryRoute) {
  expect_agreement_on_weights(true);
}

TEST(Twins, AgreeOnPointersToUnalignedWeights) { expect_agreement_on_weights(false); }

TEST(Twins, AgreeOnAStreamWhoseRecordsPassItsWindow) {
  const std::string bytes = weights(200'000);
  std::string integers;
  std::string nodes;
  for (std::uint64_t i = 0; i < 30'000; ++i) integers += varint(i * i * i - 5, i % 11);
  for (int i = 0; i < 2000; ++i) {
    nodes += bytes_field(1, bytes_field(1, std::string(i % 90, 'x')) + bytes_field(4, "Relu"));
  }
  const std::string tensor = bytes_field(4, bytes) + bytes_field(7, integers) +
                             bytes_field(6, bytes) + bytes_field(99, bytes) + bytes_field(9, bytes);
  const std::string group = tag(77, 3) + bytes_field(1, bytes) + tag(77, 4);
  const std::string model =
      int_field(1, 8) + bytes_field(7, nodes + bytes_field(5, tensor) + group) + int_field(5, 1);
  const auto expect_agreement = [](const std::string& stream) {
    EXPECT_EQ(twins_differ(&Twin::read_stream, "onnx.ModelProto", stream), "") << stream.size();
  };
  expect_agreement(model + model);
  expect_agreement(model + std::string(9, '\0'));
  expect_agreement(bytes_field(7, bytes_field(5, bytes_field(4, bytes + "x"))));
  expect_agreement(
      bytes_field(7, bytes_field(5, bytes_field(7, std::string(200'000, '\x80') + '\1'))));
  expect_agreement(bytes_field(7, tag(5, 2) + varint(300'000) + bytes) + bytes_field(6, bytes));
  for (std::size_t size = 150'000; size < model.size(); size += 111'111) {
    expect_agreement(model.substr(0, size));
  }
}

TEST(Twins, AgreeOnTheTextFormAndOnJson) {
  RandomMessages random(4);
  for (const MessageType type : message_types()) {
    for (const std::string& bytes : {std::string(), random.encode(random.make(type, 2), type)}) {
      EXPECT_EQ(twins_differ(&Twin::print, type_name(type), bytes), "") << name_of(type);
    }
  }
  std::string rare =
      "\u0085\u00AD\u00E9\u0600\u200B\u2028\u6A21\uFEFF\U0001D173\U0001F600\U000E0020";
  for (int letter = 0; letter < 128; ++letter) rare += static_cast<char>(letter);
  const std::string floats = little_endian(0x7F800000U) + little_endian(0xFF800000U) +
                             little_endian(0x7FC00000U) + little_endian(0x7F7FFFFFU) +
                             little_endian(1U);
  EXPECT_EQ(
      twins_differ(&Twin::print, "onnx.TensorProto",
                   bytes_field(4, floats) + bytes_field(8, rare) + bytes_field(9, "\xFB\xFF")),
      "");
}

TEST(Twins, AgreeOnTextThatAPersonWrote) {
  for (const char* const text :
       {"",
        "# note\n name : 'a' \"b\" ; i: - 5, f: 1e-3f",
        "ints: [1, 0x1F, 017, -9223372036854775808]",
        "ints: []",
        "ints: [1,]",
        "ints: [1 2]",
        "ints: 9223372036854775808",
        "i: 1.5",
        "i: 08",
        "i: 1 i: 2",
        "floats: [inf, -Infinity, nan, .5, 5., 1E+2, 3, 1e39, 3.4028235e38, 99999999999999999999]",
        "f: 0x10",
        "f: 010",
        "f: 1e",
        "f: e",
        "f: +1",
        "type: INT",
        "type: 2",
        "type: 99",
        "type: int",
        "type: -1",
        "t < data_type: -2147483648 >",
        "t: { data_type: 2147483648 }",
        "t { > ",
        "t {",
        "}",
        "tensors: [{}, <name: 'x'>]",
        "tensors [{}]",
        "t { uint64_data: 18446744073709551615 }",
        "t { uint64_data: -1 }",
        "t { double_data: 1e-320 raw_data: '\\1\\02\\003\\777\\xF\\xfF' }",
        R"(s: "\a\b\f\n\r\t\v\\\?\'\"")",
        R"(s: "\u00e9\ud83d\ude00\U0001F600")",
        R"(s: "\q")",
        R"(s: "\x")",
        R"(s: "\u12")",
        "s: 'open",
        "s: 'a\nb'",
        "s: a",
        "name 'a'",
        "none: 1",
        "1: 1",
        "tp { tensor_type {} map_type {} }",
        "i: 1;; f: 2",
        "i: 1f"}) {
    EXPECT_EQ(twins_differ(&Twin::read_text, "onnx.AttributeProto", text), "") << text;
  }
}

TEST(Twins, AgreeOnJsonThatAPersonWrote) {
  for (const char* const json : {"{}",
                                 "",
                                 "{",
                                 "[]",
                                 "{} x",
                                 R"({"i": 5, "doc_string": "a", "refAttrName": null})",
                                 R"({"ints": ["-9223372036854775808", 1e3, 2.0]})",
                                 R"({"i": 1.5})",
                                 R"({"i": "x"})",
                                 R"({"i": "9223372036854775808"})",
                                 R"({"ints": 3})",
                                 R"({"ints": [1,],})",
                                 R"({"floats": ["NaN", "-Infinity", "1.5", 2, -1e-3]})",
                                 R"({"f": 1e39})",
                                 R"({"f": true})",
                                 R"({"type": "INT"})",
                                 R"({"type": 2})",
                                 R"({"type": "int"})",
                                 R"({"type": "NONE"})",
                                 R"({"s": "-_8="})",
                                 R"({"s": "+/8"})",
                                 R"({"s": "a"})",
                                 R"({"s": "a!=="})",
                                 R"({"name": 1})",
                                 R"({"name": "\u00e9\ud83d\ude00\n\/"})",
                                 R"({"name": "\ud83d"})",
                                 R"({"name": "open)",
                                 R"({"none": {"a": [1, true, null, "x", {}]}, "i": 1})",
                                 R"({"t": 1})",
                                 R"({"t": {"dims": []}})",
                                 R"({"tp": {"tensorType": {}, "mapType": {}}})",
                                 R"({"i" 1})"}) {
    EXPECT_EQ(twins_differ(&Twin::read_json, "onnx.AttributeProto", json), "") << json;
  }
}

/// Nothing says what a file holds, so each is read as every root. Gives the number of files.
int expect_agreement_on_files(const std::filesystem::path& root) {
  const TempFolder folder;
  const std::string scratch = folder.path() / "scratch";
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    if (!entry.is_regular_file()) continue;
    SCOPED_TRACE(entry.path());
    const std::string bytes =
        (std::ostringstream() << std::ifstream(entry.path(), std::ios::binary).rdbuf()).str();
    using enum MessageType;
    for (const MessageType each : {model, tensor, sequence, map, optional}) {
      EXPECT_EQ(twins_differ(&Twin::read, type_name(each), bytes), "") << name_of(each);
    }
    const std::string likely = type_name(entry.path().extension() == ".onnx" ? model : tensor);
    EXPECT_EQ(twins_differ(&Twin::transfer, likely, bytes, scratch), "");
    EXPECT_EQ(twins_differ(&Twin::edit_randomly, likely, bytes, bytes.size(), 8), "");
    ++files;
  }
  return files;
}

TEST(Twins, AgreeOnOnnxsSimpleModels) {
  const std::filesystem::path folder = std::filesystem::path(ONNX_TEST_DATA) / "simple";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "libonnx-testdata is not installed";
  EXPECT_GT(expect_agreement_on_files(folder), 50);
}

TEST(Twins, AgreeOnACorpus) {
  if (const char* const folder = std::getenv("ONNXMAP_CORPUS")) {
    EXPECT_GT(expect_agreement_on_files(folder), 0);
    return;
  }
  const std::filesystem::path data = ONNX_TEST_DATA;
  if (!std::filesystem::exists(data)) GTEST_SKIP() << "libonnx-testdata is not installed";
  // What the simple models lack: subgraphs, optional values, and the output of a real exporter.
  for (const char* const name :
       {"node/test_if_opt", "node/test_loop16_seq_none", "node/test_scan9_sum",
        "pytorch-converted/test_BatchNorm2d_eval", "pytorch-operator/test_operator_params"}) {
    EXPECT_GT(expect_agreement_on_files(data / name), 1) << name;
  }
}

}  // namespace
}  // namespace onnxmap::test
