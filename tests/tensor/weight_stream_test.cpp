#include "support/system.hpp"
#include "tensors.hpp"

namespace onnxmap::test {
namespace {

/// Each chunk as "position:bytes", with a full stop after a tensor's last.
std::string transcript(WeightStream weights) {
  std::string out;
  for (const Result<WeightChunk>& chunk : weights) {
    out += std::to_string(weights.position()) + ":";
    out += chunk ? std::string(as_text(chunk->bytes)) + (chunk->last ? ". " : " ")
                 : outcome(chunk) + " ";
  }
  return out;
}

/// How much of the files in a folder this process has mapped in, in KiB.
std::size_t resident_kib(const TempFolder& folder) {
  std::ifstream maps("/proc/self/smaps");
  std::size_t total = 0;
  bool counts = false;
  for (std::string line; std::getline(maps, line);) {
    counts |= line.find(utf8_of(folder.path())) != std::string::npos;
    if (line.starts_with("Rss:") && std::exchange(counts, false)) {
      total += std::stoul(line.substr(4));
    }
  }
  return total;
}

TEST(WeightStream, GoInFileOrListedOrderAndPastErrors) {
  const TempFolder folder;
  folder.write("a", "0123");
  folder.write("b", "45");
  const Model model = *Model::open(folder.write(
      "m", model_of({external_bytes("a", 2, 2), external_bytes("b", 2), head(DataType::string, {0}),
                     external_bytes("a", 2, 9), external_bytes("a", 2), head(DataType::int8, {0}),
                     head(DataType::int8, {}) + int_field(5, 'x')})));
  EXPECT_EQ(transcript(WeightStream(model.view())), "5:. 6:x. 4:01. 0:23. 3:!truncated 1:45. ");
  EXPECT_EQ(transcript(WeightStream(model.view(), {.order = WeightOrder::listed})),
            "0:23. 1:45. 3:!truncated 4:01. 5:. 6:x. ");
  const std::vector chosen{model.graph().initializer(0), model.graph().initializer(4),
                           TensorView()};
  EXPECT_EQ(transcript(WeightStream(chosen)), "2:!unknown_data_type 1:01. 0:23. ");
}

TEST(WeightStream, CutEveryStorageFormAlike) {
  for (const DataType type : fixed_width_types()) {
    const TensorDocument raw = open_tensor(fixture(type, "raw"));
    const TensorDocument typed = open_tensor(fixture(type, "unpacked"));
    EXPECT_TRUE(transcript(WeightStream(raw.view(), {.window = 0})) ==
                transcript(WeightStream(typed.view(), {.window = 0})));
    std::string joined;
    for (const Result<WeightChunk>& chunk : WeightStream(typed.view(), {.window = 800})) {
      ASSERT_TRUE(chunk->offset == joined.size() && chunk->bytes.size() <= 100);
      joined += as_text(chunk->bytes);
    }
    EXPECT_TRUE(joined == fixture(type, "bytes")) << name_of(type);
  }
}

TEST(WeightStream, StayInsideTheWindow) {
  SKIP_IF(!on_linux, "it measures resident memory through /proc");
  SKIP_IF(!has_pages_of_4_kib(), "with larger pages, one touch may map more than this window");
  const TempFolder folder;
  constexpr std::int64_t size = 24 << 20;
  const std::string payload(size, 'a');
  folder.write("d", payload);
  const Model model = *Model::open(folder.write(
      "m",
      model_of({external_bytes("d", size), head(DataType::int8, {size}) + bytes_field(5, payload),
                head(DataType::int8, {size}) + bytes_field(9, payload)})));
  std::size_t peak = 0;
  std::int64_t total = 0;
  for (const Result<WeightChunk>& chunk : WeightStream(model.view(), {.window = 8 << 20})) {
    ASSERT_TRUE(payload.starts_with(as_text(chunk->bytes)));
    total += std::ssize(chunk->bytes);
    peak = std::max(peak, resident_kib(folder));
  }
  EXPECT_EQ(total, 3 * size);
  const TensorView tensor = model.graph().initializer(0);
  ASSERT_TRUE(tensor.prefetch() && as_text(*tensor.bytes()) == payload);
  const std::size_t full = resident_kib(folder);
  if (full < size / 1024) GTEST_SKIP() << "an emulator hides the resident size of mappings";
  EXPECT_LT(peak, 14 << 10);
  ASSERT_TRUE(Slice::of(tensor, {{0, 0, size / 2}}).value().release());
  EXPECT_LE(resident_kib(folder), full - size / 2048);
  EXPECT_GE(resident_kib(folder), size / 4096);
  ASSERT_TRUE(tensor.release());
  EXPECT_LE(resident_kib(folder), full - size / 1024);
}

TEST(WeightStream, ReleaseLeavesAllButTheLibrarysMappingsAlone) {
  const TempFolder folder;
  const std::string payload(1 << 20, 'a');
  folder.write("d", payload);
  const std::string bytes = model_of(
      {head(DataType::int8, {1 << 20}) + bytes_field(9, payload), external_bytes("d", 1 << 20)});
  const Resolver resolver = [&](std::string_view) { return Result(in_memory(payload)); };
  for (const Model& model : {*Model::open(in_memory(bytes), {.external = {.resolver = resolver}}),
                             *Model::open(folder.write("m", bytes), {.loading = Loading::read})}) {
    EXPECT_EQ(transcript(WeightStream(model.view())).size(), 2 * (payload.size() + 4));
    for (const TensorView tensor : model.graph().initializer()) {
      EXPECT_TRUE(tensor.release() && Slice::of(tensor, {}).value().release());
      EXPECT_TRUE(copied(tensor) == payload);
    }
  }
}

}  // namespace
}  // namespace onnxmap::test
