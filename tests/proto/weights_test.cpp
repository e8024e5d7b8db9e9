#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/model.hpp"
#include "onnxmap/proto/bridge.hpp"
#include "proto/models.hpp"
#include "support/temp_folder.hpp"

// Where weights lie, who owns them, and what becomes of them when their file changes.
namespace onnxmap::test {
namespace {

using proto::ModelProto;
using proto::TensorProto;
using Path = std::filesystem::path;

const std::map<std::string, std::function<bool(ModelProto&, const Path&)>> ways_from_a_file = {
    {"path", [](ModelProto& model, const Path& file) { return model.ParseFromFile(file); }},
    {"descriptor",
     [](ModelProto& model, const Path& file) {
       const int descriptor = ::open(file.c_str(), O_RDONLY);
       const bool parsed = model.ParseFromFileDescriptor(descriptor);
       return ::close(descriptor) == 0 && parsed;
     }},
    {"ifstream",
     [](ModelProto& model, const Path& file) {
       std::ifstream in(file, std::ios::binary);
       return model.ParseFromIstream(&in);
     }},
    {"coded stream", [](ModelProto& model, const Path& file) {
       std::fstream in(file, std::ios::in | std::ios::binary);
       proto::io::IstreamInputStream blocks(&in);
       proto::io::CodedInputStream coded(&blocks);
       coded.SetTotalBytesLimit(INT_MAX, INT_MAX / 2);
       return model.ParseFromCodedStream(&coded);
     }}};

const proto::RawData& first_raw_data(const ModelProto& model) {
  return model.graph().initializer(0).raw_data();
}

std::uintptr_t past_sixteen(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer) % 16;
}

/// While it lives, parsed weights are as with ONNXMAP_UNALIGNED_WEIGHTS.
struct Unaligned {
  Unaligned() { proto::set_aligned_weights(false); }
  ~Unaligned() { proto::set_aligned_weights(true); }
};

/// A figure of /proc/self/status, in bytes.
std::size_t memory_figure(const std::string& name) {
  const std::string status = content_of("/proc/self/status");
  return 1024 * std::stoul(status.substr(status.find(name) + name.size() + 1));
}

class Weights : public testing::Test {
 protected:
  void SetUp() override {
    const int descriptor = ::open(folder.write("probe", "").c_str(), O_RDONLY);
    const bool has_leases = ::fcntl(descriptor, F_SETLEASE, F_RDLCK) == 0;
    ::close(descriptor);
    if (!has_leases) GTEST_SKIP() << "the temporary folder's file system has no leases";
  }

  /// Writes `file`, and parses it.
  ModelProto parsed(std::size_t past, std::uint32_t field = 9) {
    folder.write(file, model_with_floats(floats, past, field));
    ModelProto model;
    EXPECT_TRUE(model.ParseFromFile(file)) << proto::last_error_message();
    return model;
  }

  const TempFolder folder;
  const Path file = folder.path() / "model.onnx";
  const std::string floats = weights();
};

TEST_F(Weights, StayInTheMappingHoweverTheFileIsRead) {
  folder.write(file, model_with_floats(floats, 0));
  for (const auto& [name, read] : ways_from_a_file) {
    auto model = std::make_unique<ModelProto>();
    ASSERT_TRUE(read(*model, file)) << name;
    const char* const data = first_raw_data(*model).unaligned_data();
    EXPECT_TRUE(lies_in(file, data)) << name;

    TensorProto copy = model->graph().initializer(0);
    model.reset();
    EXPECT_EQ(copy.raw_data().unaligned_data(), data);
    EXPECT_TRUE(copy.raw_data() == floats);
    copy.Clear();
    EXPECT_FALSE(is_mapped(file)) << name;
  }
}

TEST_F(Weights, AreCopiedOnceWhenAPointerIsNeeded) {
  for (const std::size_t past : {0, 1, 2, 3}) {
    const ModelProto model = parsed(past);
    const proto::RawData& raw = first_raw_data(model);
    EXPECT_TRUE(raw.size() == floats.size() && raw == floats);
    EXPECT_LT(model.SpaceUsedLong(), 2000U);
    EXPECT_EQ(past_sixteen(raw.data()), 0U);
    EXPECT_TRUE(std::string_view(raw) == floats);
    EXPECT_TRUE(raw.c_str() == raw.data() && &*raw.begin() == raw.data() &&
                raw.unaligned_data() == raw.data());
    EXPECT_EQ(model.SpaceUsedLong() / floats.size(), 1U);

    const ModelProto typed = parsed(past, 4);
    EXPECT_LT(typed.SpaceUsedLong(), 2000U);
    const float* const data = typed.graph().initializer(0).float_data().data();
    EXPECT_EQ(past_sixteen(data), 0U);
    EXPECT_EQ(std::memcmp(data, floats.data(), floats.size()), 0);
  }
}

TEST_F(Weights, LeaveTheResidentMemoryOnceTheyAreCopied) {
  folder.write(file, model_with_floats(weights(16 << 20), 1));
  ModelProto model;
  ASSERT_TRUE(model.ParseFromFile(file));
  const std::size_t before = memory_figure("RssFile") + memory_figure("RssShmem");
  EXPECT_EQ(model.SerializeAsString().size(), std::filesystem::file_size(file));
  EXPECT_EQ(first_raw_data(model).c_str()[0], 1);
  EXPECT_LT(memory_figure("RssFile") + memory_figure("RssShmem"), before + (4 << 20));
}

TEST_F(Weights, AreNotCopiedAtAllIfTheyMayBeUnaligned) {
  const Unaligned unaligned;
  // The byte after them is the next record's, or there is none.
  for (const std::string& after : {int_field(5, 1), std::string()}) {
    const std::string original = model_with_floats(floats, 1) + after;
    ModelProto model;
    ASSERT_TRUE(model.ParseFromFile(folder.write(file, original)));
    const TensorProto copy = model.graph().initializer(0);
    const std::string& text = first_raw_data(model);
    EXPECT_TRUE(lies_in(file, text.c_str()));
    EXPECT_TRUE(text == floats && text.c_str()[text.size()] == '\0');
    const_cast<char*>(text.data())[0] = 'w';
    EXPECT_TRUE(copy.raw_data().str() == floats && content_of(file) == original);

    folder.write(file, "");
    EXPECT_TRUE(text == 'w' + floats.substr(1) && text.c_str()[text.size()] == '\0');
    EXPECT_EQ(model.mutable_graph()->mutable_initializer(0)->mutable_raw_data(), &text);
    EXPECT_TRUE(text == 'w' + floats.substr(1));
  }

  const ModelProto typed = parsed(0, 4);
  const proto::RepeatedField<float> list = typed.graph().initializer(0).float_data();
  EXPECT_TRUE(lies_in(file, list.data()));
}

TEST_F(Weights, ThatEndTheFileAtAPageStillEndWithANul) {
  const Unaligned unaligned;
  const std::string bytes = floats.substr(5);
  TensorProto tensor;
  ASSERT_TRUE(
      tensor.ParseFromFile(folder.write(file, tag(9, 2) + varint(bytes.size(), 4) + bytes)));
  ASSERT_EQ(std::filesystem::file_size(file), floats.size());
  EXPECT_EQ(tensor.raw_data().c_str()[bytes.size()], '\0');
}

TEST_F(Weights, FromAStreamAreHeldOnceAndGoWithTheirTensor) {
  const std::string tensor = bytes_field(5, bytes_field(9, floats));
  std::istringstream in(bytes_field(7, tensor + tensor));
  ModelProto model;
  ASSERT_TRUE(model.ParseFromIstream(&in));
  const char* const data = first_raw_data(model).data();
  EXPECT_EQ(first_raw_data(model).capacity(), floats.size());
  const std::unique_ptr<std::string> released(
      model.mutable_graph()->mutable_initializer(0)->release_raw_data());
  EXPECT_EQ(released->data(), data);
}

TEST_F(Weights, KeepPointersAndReferencesGoodAsProtobufDoes) {
  ModelProto model = parsed(0);
  TensorProto* tensor = model.mutable_graph()->mutable_initializer(0);
  const char* const bytes = tensor->raw_data().data();
  const std::string& text = tensor->raw_data();
  EXPECT_EQ(tensor->mutable_raw_data(), &text);
  EXPECT_EQ(std::string_view(bytes, floats.size()), floats);
  tensor->set_raw_data("new");
  EXPECT_EQ(text, "new");

  for (const std::size_t past : {0, 1}) {
    model = parsed(past, 4);
    tensor = model.mutable_graph()->mutable_initializer(0);
    const float* const numbers = tensor->float_data().data();
    tensor->set_float_data(0, numbers[0]);
    tensor->clear_float_data();
    tensor->set_raw_data(numbers, floats.size());
    EXPECT_TRUE(tensor->raw_data() == floats);
  }
}

TEST_F(Weights, InACopyMadeWithAutoAreItsOwn) {
  const ModelProto model = parsed(0);
  auto raw = first_raw_data(model);
  raw[0] = 'x';
  raw += "y";
  EXPECT_TRUE(raw == 'x' + floats.substr(1) + 'y');
  EXPECT_TRUE(first_raw_data(model) == floats);
}

TEST_F(Weights, OutliveTheCallersBuffer) {
  std::string bytes = model_with_floats(floats, 0);
  ModelProto from_string;
  ModelProto from_lent_memory;
  ModelProto from_lent_view;
  ASSERT_TRUE(from_string.ParseFromString(bytes));
  ASSERT_TRUE(proto::parse(in_memory(bytes), from_lent_memory));
  const Model lent = Model::open(in_memory(bytes)).value();
  ASSERT_TRUE(proto::parse(lent.view(), from_lent_view));
  std::ranges::fill(bytes, 'x');
  for (const ModelProto* model : {&from_string, &from_lent_memory, &from_lent_view}) {
    EXPECT_TRUE(first_raw_data(*model) == floats);
  }
}

TEST_F(Weights, AreSharedWithAViewsModelAndOutliveIt) {
  folder.write(file, model_with_floats(floats, 0));
  TensorProto tensor;
  {
    const Model model = Model::open(file).value();
    ASSERT_TRUE(proto::parse(model.graph().initializer(0), tensor));
    EXPECT_EQ(tensor.raw_data().unaligned_data(), model.graph().initializer(0).raw_data().data());
    EXPECT_EQ(proto::parse(model.graph(), tensor).error().code(), ErrorCode::type_mismatch);
  }
  EXPECT_TRUE(tensor.raw_data() == floats);
}

TEST_F(Weights, SurviveSavingOverTheirFile) {
  const std::string original = model_with_floats(floats, 0);
  for (const auto& [name, read] : ways_from_a_file) {
    folder.write(file, original);
    ModelProto model;
    ASSERT_TRUE(read(model, file)) << name;
    const char* const data = first_raw_data(model).unaligned_data();
    model.set_ir_version(9);
    {
      std::ofstream out(file, std::ios::binary);
      ASSERT_TRUE(model.SerializeToOstream(&out)) << name;
    }
    EXPECT_TRUE(content_of(file) == int_field(1, 9) + original) << name;
    // Making a string gives the pages back, which must not lose the copy.
    EXPECT_TRUE(first_raw_data(model).str() == floats) << name;
    EXPECT_TRUE(std::string_view(data, floats.size()) == floats) << name;
  }
}

TEST_F(Weights, SurviveBeingSavedOverByAForkedChild) {
  const ModelProto model = parsed(1);
  const std::string original = content_of(file);
  const pid_t child = ::fork();
  if (child == 0) {
    std::ofstream out(file, std::ios::binary);
    std::_Exit(model.SerializeToOstream(&out) && out.flush() ? 0 : 1);
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(content_of(file) == original);
}

TEST_F(Weights, SurviveAnotherProcessAndAForkedChild) {
  auto model = std::make_unique<ModelProto>(parsed(0));
  const pid_t child = ::fork();
  if (child == 0) {
    model.reset();
    std::_Exit(::truncate(file.c_str(), 0));
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(std::filesystem::file_size(file), 0U);
  EXPECT_TRUE(first_raw_data(*model) == floats);
}

TEST_F(Weights, AreCopiedFromAFileThatIsOpenForWriting) {
  folder.write(file, model_with_floats(floats, 0));
  const int descriptor = ::open(file.c_str(), O_RDWR);
  ModelProto model;
  ModelProto by_path;
  ASSERT_TRUE(model.ParseFromFileDescriptor(descriptor) && by_path.ParseFromFile(file));
  EXPECT_EQ(::ftruncate(descriptor, 0), 0);
  ::close(descriptor);
  EXPECT_TRUE(first_raw_data(model) == floats && first_raw_data(by_path) == floats);
}

TEST_F(Weights, AreCopiedOnceTooManyFilesAreGuarded) {
  folder.write(file, model_with_floats(floats.substr(0, 1 << 20), 0));
  rlimit usual{};
  ::getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit few{100, usual.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &few);
  std::vector<ModelProto> models(30);
  int mapped = 0;
  for (ModelProto& model : models) {
    ASSERT_TRUE(ways_from_a_file.at("ifstream")(model, file));
    mapped += lies_in(file, first_raw_data(model).unaligned_data()) ? 1 : 0;
  }
  ::setrlimit(RLIMIT_NOFILE, &usual);
  EXPECT_EQ(mapped, 25);
}

TEST_F(Weights, ComeThroughAFileBufferThatChangesThem) {
  struct Shouting : std::filebuf {
    std::streamsize xsgetn(char* out, std::streamsize most) override {
      const std::streamsize got = std::filebuf::xsgetn(out, most);
      std::replace(out, out + got, 'z', 'Z');
      return got;
    }
  } buffer;
  buffer.open(folder.write(file, model_with_floats(floats + "zzzz", 0)), std::ios::in);
  std::istream in(&buffer);
  ModelProto model;
  ASSERT_TRUE(model.ParseFromIstream(&in));
  EXPECT_TRUE(first_raw_data(model) == floats + "ZZZZ");
}

TEST_F(Weights, MayPassFourGibibytes) {
  constexpr std::uint64_t size = std::uint64_t{5} << 30U;
  std::string head;
  for (const std::uint32_t number : {9, 5, 7})
    head.insert(0, tag(number, 2) + varint(head.size() + size));
  folder.write(file, head);
  std::filesystem::resize_file(file, head.size() + size - 1);
  std::ofstream(file, std::ios::app) << 'z' << bytes_field(8, int_field(2, 21));

  for (const auto& [name, read] : ways_from_a_file) {
    ModelProto model;
    ASSERT_TRUE(read(model, file)) << name << ": " << proto::last_error_message();
    EXPECT_EQ(first_raw_data(model).substr(size - 1), "z");
    EXPECT_EQ(model.opset_import(0).version(), 21);
    EXPECT_EQ(model.ByteSizeLong(), std::filesystem::file_size(file));
  }
}

}  // namespace
}  // namespace onnxmap::test
