// Models that are read by ranges.
#include <fstream>
#include <stdexcept>

#include "models.hpp"
#include "onnxmap/repack.hpp"
#include "support/system.hpp"

namespace onnxmap::test {
namespace {

namespace fs = std::filesystem;

/// Large payloads in each encoding that protobuf allows, and each place that holds tensors.
std::vector<std::string> odd_models() {
  const std::string payload = noise(4800, 1);
  const Integers integers(900);
  const std::string raw = raw_tensor("raw", payload);
  const std::string floats = described("f", DataType::float32, {1200});
  const std::string longs = described("l", DataType::int64, {900});
  const std::string two_runs =
      bytes_field(7, integers.packed) + int_field(7, 5) + bytes_field(7, integers.packed);
  const auto in_a_node = [](const std::string& attribute) {
    return int_field(1, 10) +
           bytes_field(7, bytes_field(1, bytes_field(4, "Constant") + bytes_field(2, "k") +
                                             bytes_field(5, bytes_field(1, "value") + attribute)));
  };
  return {
      model_with({raw, floats + bytes_field(4, payload), longs + bytes_field(7, integers.packed)}),
      model_with({bytes_field(9, noise(5000, 2)) + raw, raw + bytes_field(9, ""),
                  bytes_field(9, payload) + floats}),
      model_with({described("l", DataType::int64, {1801}) + two_runs}),
      model_with({described("f", DataType::float32, {2401}) + bytes_field(4, payload) +
                  float_field(4, 1) + bytes_field(4, payload)}),
      model_with(
          {floats + "\xCA\x80" + std::string(1, '\0') + varint(payload.size(), 5) + payload}),
      model_with({raw + group_field(99, bytes_field(9, payload)),
                  raw + bytes_field(2047, std::string(5000, '\0'))}),
      model_with({longs + bytes_field(7, integers.packed + "\x80"),
                  floats + bytes_field(4, payload + "four")}),
      model_with({described("s", DataType::string, {1}) + bytes_field(6, payload)}),
      model_with({raw}) + model_with({raw}),
      "%PDF-" + model_with({raw}),  // An unknown field of four bytes.
      in_a_node(
          bytes_field(5, described("f", DataType::float32, {2400}) + bytes_field(4, payload)) +
          bytes_field(5, bytes_field(4, payload))),
      in_a_node(bytes_field(6, bytes_field(15, bytes_field(1, raw)))),
  };
}

TEST(Source, GivesWhatMemoryGivesInEveryEncoding) {
  std::size_t number = 0;
  for (const std::string& bytes : odd_models()) {
    EXPECT_EQ(code_of(Model::open(scripted(bytes))), "ok") << number;
    EXPECT_TRUE(reads_alike_by_ranges(bytes, MessageType::model, Verify::eager)) << number;
    ++number;
  }
}

TEST(Source, AnotherFormatIsNamedWithoutBeingFetched) {
  const std::string body = noise(8 << 20, 1);
  for (const std::string& bytes : {"%PDF-" + body, "%PDF-" + bytes_field(99, body)}) {
    const auto source = scripted(bytes);
    const Result<Model> opened = Model::open(source);
    ASSERT_EQ(code_of(opened), "wrong_format");
    EXPECT_THAT(opened.error().message(), HasSubstr("a PDF document"));
    EXPECT_LT(source->given, bytes.size() / 8);
  }
}

TEST(Source, GivesTheSameErrorsForDamage) {
  const std::string sound =
      model_with({raw_tensor("a", noise(20'000, 1)), raw_tensor("b", noise(20'000, 2))});
  std::vector<std::size_t> places{10'000, sound.size() - 3};
  for (std::size_t i = 0; i < 32; ++i) places.insert(places.end(), {i, 20'025 + i});
  for (const std::size_t at : places) {
    std::string flipped = sound;
    flipped[at] ^= '\x87';
    const std::string cut = sound.substr(0, at);
    for (const std::string& bytes : {flipped, cut, cut + std::string(sound.size() - at, '\0')}) {
      const Result<Model> mapped = Model::open(in_memory(bytes));
      const Result<Model> by_ranges = Model::open(scripted(bytes));
      ASSERT_EQ(code_of(by_ranges), code_of(mapped)) << at;
      EXPECT_EQ(by_ranges ? "" : by_ranges.error().message(),
                mapped ? "" : mapped.error().message())
          << at;
    }
  }
}

class LargeSource : public testing::Test {
 protected:
  static constexpr std::size_t size = 1 << 20;
  Integers integers{300'000};
  std::string bytes =
      model_with({raw_tensor("a", noise(size, 1)),
                  described("f", DataType::float32, {size / 4}) + bytes_field(4, noise(size, 2)),
                  described("l", DataType::int64, {300'000}) + bytes_field(7, integers.packed)});
  std::shared_ptr<ScriptedSource> source = scripted(bytes, "archive");
  Model model = Model::open(source).value();
  List<TensorView> tensors = model.graph().initializer();
};

TEST_F(LargeSource, OpeningAndPlacesReadNoPayload) {
  EXPECT_EQ(model.size(), bytes.size());
  EXPECT_EQ(tensors[0].file_range()->offset, bytes.find(noise(100, 1)));
  EXPECT_EQ(tensors[1].file_range()->offset, bytes.find(noise(100, 2)));
  EXPECT_EQ(tensors[1].float_data_size(), size / 4);
  EXPECT_EQ(code_of(tensors[0].bytes()), "not_in_place");
  EXPECT_LE(source->calls, 4U);
  EXPECT_LE(source->given, 20'000U);
}

TEST_F(LargeSource, CopiesReadTheirOwnRanges) {
  source->given = 0;
  EXPECT_TRUE(bytes_of(tensors[0]) == noise(size, 1));
  EXPECT_EQ(source->given, size);
  std::string part(100, '?');
  ASSERT_EQ(code_of(Slice::of(tensors[0], {{0, 5000, 5100}}).value().copy_bytes(as_buffer(part))),
            "ok");
  EXPECT_EQ(part, noise(size, 1).substr(5000, 100));
  EXPECT_EQ(source->given, size + 100);
  EXPECT_TRUE(bytes_of(tensors[2]) == integers.raw);
}

TEST_F(LargeSource, AnAccessorReadsOnceAndAbortsIfThatFails) {
  source->bad_byte = 1000;
  EXPECT_DEATH_IF_SUPPORTED(tensors[0].raw_data(), "archive: a bad block");
  EXPECT_DEATH_IF_SUPPORTED(model.bytes(), "archive: a bad block");
  EXPECT_EQ(bytes_of(tensors[0]), "io_error");
  EXPECT_FALSE(model.damage());
  source->bad_byte.reset();
  EXPECT_TRUE(tensors[0].raw_data() == noise(size, 1));
  const std::uint64_t calls = source->calls;
  EXPECT_EQ(tensors[0].raw_data().data(), tensors[0].raw_data().data());
  EXPECT_EQ(source->calls, calls);
}

TEST_F(LargeSource, FaultsOfTheSourceAreErrors) {
  source->bad_byte = bytes.size() - 100'000;
  EXPECT_EQ(bytes_of(tensors[2]), "io_error");
  source->on_bad_byte = [] { return std::uint64_t{1}; };
  EXPECT_EQ(bytes_of(tensors[2]), "truncated");
  source->on_bad_byte = []() -> std::uint64_t { throw std::errc::timed_out; };
  EXPECT_EQ(bytes_of(tensors[2]), "io_error");
  source->on_bad_byte = []() -> std::uint64_t { throw std::runtime_error("thrown"); };
  EXPECT_EQ(bytes_of(tensors[2]), "io_error");
  const TempFolder folder;
  EXPECT_EQ(code_of(repack(model, folder.path() / "out")), "io_error");
  EXPECT_TRUE(fs::is_empty(folder.path()));
  ++source->version;
  EXPECT_EQ(bytes_of(tensors[0]), "changed");

  source->bad_byte = 0;
  EXPECT_THAT(Model::open(source).error().message(), HasSubstr("archive: thrown"));
  EXPECT_EQ(code_of(Model::open(std::shared_ptr<ByteSource>())), "invalid_argument");
}

TEST(Source, OneThatMapsIsBorrowedFrom) {
  const Memory memory = in_memory(model_with({raw_tensor("a", noise(9000, 1))}));
  const Model model = Model::open(memory_source(memory)).value();
  const TensorView tensor = model.graph().initializer(0);
  EXPECT_EQ(tensor.bytes()->data(), memory.bytes.data() + tensor.file_range()->offset);
}

TEST(Source, OpensItsOwnDataFiles) {
  const std::string head = described("t", DataType::uint8, {5000});
  const auto source = scripted(model_with(
      {head + stored_at("d", 7), head + stored_at("lfs", 0), head + stored_at("none", 0)}));
  source->data_files["d"] = scripted(noise(6000, 1));
  source->data_files["lfs"] = scripted("version https://git-lfs.github.com/spec/v1\n");
  const Model model = Model::open(source).value();
  EXPECT_EQ(model.graph().initializer(0).file_range()->offset, 7U);
  EXPECT_EQ(source->data_files["d"]->calls, 0U);
  EXPECT_TRUE(bytes_of(model.graph().initializer(0)) == noise(6000, 1).substr(7, 5000));
  EXPECT_EQ(bytes_of(model.graph().initializer(1)), "lfs_pointer");
  EXPECT_EQ(bytes_of(model.graph().initializer(2)), "not_found");
}

TEST(Source, TheStructureHasALimit) {
  const auto source = scripted(bytes_field(6, std::string(100'000, 'x')) + model_with({}));
  EXPECT_EQ(code_of(Model::open(source, {.limits = {.max_structure_bytes = 99'000}})),
            "limit_exceeded");
  EXPECT_LE(source->given, 5000U);
  EXPECT_EQ(code_of(Model::open(source, {.limits = {.max_structure_bytes = 101'000}})), "ok");
}

TEST(Ranges, AFileLargerThanAnyAddressSpaceOfThirtyTwoBits) {
  SKIP_IF(on_windows, "NTFS would write out all of its zeros");
  // Past 32 GiB, a length takes more bytes than one may be padded to.
  const std::uint64_t huge = std::uint64_t{33} << 30U;
  const std::string last = bytes_field(5, raw_tensor("last", noise(5000, 1)));
  std::string head = described("huge", DataType::uint8, {static_cast<std::int64_t>(huge)}) +
                     tag(9, 2) + varint(huge);
  head = tag(5, 2) + varint(head.size() + huge) + head;
  head = int_field(1, 10) + tag(7, 2) + varint(head.size() + huge + last.size()) + head;
  const TempFolder folder;
  const fs::path path = folder.write("m.onnx", head);
  append_after_zeros(path, head.size() + huge, last);

  const Model model = Model::open(path, {.loading = Loading::ranges}).value();
  EXPECT_EQ(model.graph().initializer(0).file_range()->offset, head.size());
  EXPECT_EQ(model.graph().initializer(1).file_range()->offset, fs::file_size(path) - 5000);
  EXPECT_TRUE(bytes_of(model.graph().initializer(1)) == noise(5000, 1));
  EXPECT_EQ(Rewriter(model).size().value(), fs::file_size(path));
}

TEST(Ranges, DataFilesNoticeAChange) {
  const TempFolder folder;
  std::vector<std::string> tensors;
  for (std::uint32_t i = 0; i < 50; ++i) {
    folder.write(std::to_string(i), noise(2000, i));
    tensors.push_back(described("t", DataType::uint8, {2000}) + stored_at(std::to_string(i), 0));
  }
  const Model model =
      Model::open(folder.write("m.onnx", model_with(tensors)), {.loading = Loading::ranges})
          .value();
  for (std::uint32_t i = 0; i < 50; ++i)
    EXPECT_TRUE(bytes_of(model.graph().initializer(i)) == noise(2000, i));
  fs::resize_file(folder.path() / "0", 100);
  EXPECT_EQ(bytes_of(model.graph().initializer(0)), "changed");
  SKIP_IF(on_windows, "an ordinary rename replaces no open file on Windows");
  fs::rename(folder.write("new", noise(2000, 99)), folder.path() / "49");
  EXPECT_TRUE(bytes_of(model.graph().initializer(49)) == noise(2000, 49));
}

TEST(Ranges, APlaceBringsNoDataFileIn) {
  const TempFolder folder;
  folder.write("d", noise(9000, 1));
  const fs::path path = folder.write(
      "m.onnx", model_with({described("t", DataType::uint8, {16}) + stored_at("d", 8000)}));
  const Model model = Model::open(path, {.limits = {.max_mappings = 0}}).value();
  const FileRange range = model.graph().initializer(0).file_range().value();
  EXPECT_EQ(std::tuple(fs::path(range.path), range.offset, range.length),
            std::tuple(folder.path() / "d", 8000U, 16U));
  EXPECT_EQ(code_of(model.graph().initializer(0).bytes()), "limit_exceeded");
}

TEST(Ranges, AFileSourceCanBeWrapped) {
  const TempFolder folder;
  EXPECT_EQ(code_of(file_source(folder.path() / "none")), "not_found");
  const fs::path path = folder.write("m.onnx", model_with({raw_tensor("a", noise(9000, 1))}));
  const Model model = Model::open(file_source(path).value()).value();
  EXPECT_EQ(model.path(), path);
  EXPECT_TRUE(bytes_of(model.graph().initializer(0)) == noise(9000, 1));
}

}  // namespace
}  // namespace onnxmap::test
