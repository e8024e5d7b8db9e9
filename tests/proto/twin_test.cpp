#include "proto/twin/twin.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "onnxmap/reflection.hpp"
#include "support/random_model.hpp"
#include "support/temp_folder.hpp"
#include "support/wire_cases.hpp"

namespace onnxmap::test {
namespace {

std::string type_name(MessageType type) { return "onnx." + std::string(name_of(type)); }

/// With every list of weights long enough to stay in the input.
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

TEST(Twins, AgreeOnProtobufsRules) {
  const TempFolder folder;
  const std::string scratch = folder.path() / "scratch";
  for (const WireCase& each : wire_cases("")) {
    EXPECT_EQ(twins_differ(&Twin::read, type_name(each.type), each.bytes), "") << each.rule;
    EXPECT_EQ(twins_differ(&Twin::transfer, type_name(each.type), each.bytes, scratch), "")
        << each.rule;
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
