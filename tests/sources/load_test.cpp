#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <thread>

#include "models.hpp"
#include "support/system.hpp"

namespace onnxmap::test {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t columns = 30'011;
constexpr std::size_t rows = 300;

/// The same model in files and in sources. What each item should give is cut from the test's own
/// strings.
class Loads : public testing::Test {
 protected:
  Loads() {
    source->called = "archive";
    source->data_files["d"] = data;
    folder.write("d", data->bytes);
    // A file that is opened in the instant of its writing is never read directly.
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  }

  void add(Loadable what, std::string result) {
    items.push_back(std::move(what));
    expected.push_back(std::move(result));
  }

  /// In no order of the file's.
  void add_all_of(const Model& model) {
    items.clear();
    expected.clear();
    const List<TensorView> tensors = model.graph().initializer();
    add(tensors[5], data->bytes.substr(4096, 5 << 20));
    add(tensors[6], data->bytes.substr(4099, 70'000));
    add(tensors[0], matrix);
    add(tensors[1], "tiny");
    add(tensors[2], integers.raw);
    add(tensors[3], nibbles);
    add(tensors[4], "");
    add(Segments::of(model.graph(), "parts").value(), noise(6000, 5) + noise(5000, 4));
    add(Slice::of(tensors[0], {{0, 100, 290}}).value(),
        matrix.substr(100 * columns, 190 * columns));
    add(Slice::of(tensors[2], {{0, 7, 5007}}).value(), integers.raw.substr(56, 40'000));
    for (const std::int64_t width : {3, 20'000}) {
      std::string box;
      for (std::size_t row = 0; row < rows; ++row) box += matrix.substr(row * columns + 9, width);
      add(Slice::of(tensors[0], {{1, 9, 9 + width}}).value(), box);
    }
    std::string shifted;
    for (std::size_t i = 0; i < 2500; ++i) {
      const auto at = [&](std::size_t k) { return static_cast<unsigned char>(nibbles[k]); };
      shifted += static_cast<char>(at(i) >> 4U | (i + 1 < 2500 ? at(i + 1) << 4U : 0));
    }
    add(Slice::of(tensors[3], {{0, 1, 5000}}).value(), shifted);
  }

  Result<void> load_all(const LoadOptions& options = {}) {
    std::vector<LoadRequest> requests;
    loaded.assign(items.size(), "");
    for (std::size_t i = 0; i < items.size(); ++i) {
      loaded[i].assign(expected[i].size(), '?');
      requests.push_back({items[i], as_buffer(loaded[i])});
    }
    return load(requests, options);
  }

  void expect_all_right() const {
    for (std::size_t i = 0; i < items.size(); ++i)
      EXPECT_TRUE(loaded[i] == expected[i]) << "item " << i;
  }

  static std::string chunk(std::int64_t begin, std::int64_t end, std::uint32_t seed) {
    return described("parts", DataType::uint8, {11'000}) +
           bytes_field(3, int_field(1, begin) + int_field(2, end)) +
           bytes_field(9, noise(end - begin, seed));
  }

  std::string matrix = noise(rows * columns, 1);
  std::string nibbles = noise(5000, 2);
  Integers integers{6000};
  std::shared_ptr<ScriptedSource> data = scripted(noise((5 << 20) + 4097, 3));
  std::shared_ptr<ScriptedSource> source = scripted(model_with({
      described("matrix", DataType::uint8, {rows, columns}) + bytes_field(9, matrix),
      raw_tensor("tiny", "tiny"),
      described("typed", DataType::int64, {6000}) + bytes_field(7, integers.packed),
      described("nibbles", DataType::uint4, {10'000}) + bytes_field(9, nibbles),
      described("empty", DataType::float32, {0}),
      described("far", DataType::uint8, {5 << 20}) + stored_at("d", 4096),
      described("tied", DataType::uint8, {70'000}) + stored_at("d", 4099),
      chunk(6000, 11'000, 4),
      chunk(0, 6000, 5),
  }));
  TempFolder folder;
  fs::path path = folder.write("m.onnx", source->bytes);

  std::vector<Loadable> items;
  std::vector<std::string> expected;
  std::vector<std::string> loaded;
};

TEST_F(Loads, FromFilesInEveryWay) {
  for (const Loading loading : {Loading::map, Loading::read, Loading::ranges}) {
    const Model model = Model::open(path, {.loading = loading}).value();
    add_all_of(model);
    for (const LoadOptions& options :
         {LoadOptions(), {1, DirectIo::never}, {3, DirectIo::always}}) {
      ASSERT_EQ(code_of(load_all(options)), "ok");
      expect_all_right();
    }
  }
  EXPECT_EQ(code_of(load({})), "ok");
}

TEST_F(Loads, FromSourcesAndSeveralModels) {
  const Model other = Model::open(path).value();
  for (const bool thread_safe : {false, true}) {
    source->thread_safe = data->thread_safe = thread_safe;
    const Model model = Model::open(source).value();
    add_all_of(model);
    add(other.graph().initializer(0), matrix);
    ASSERT_EQ(code_of(load_all()), "ok");
    expect_all_right();
  }
}

TEST_F(Loads, ReadsOnlyWhatItNeedsAndJoinsNeighbours) {
  const Model model = Model::open(source).value();
  const TensorView whole = model.graph().initializer(0);
  for (const std::int64_t row : {12, 10, 11}) {
    add(Slice::of(whole, {{0, row, row + 1}}).value(), matrix.substr(row * columns, columns));
  }
  source->calls = source->given = 0;
  ASSERT_EQ(code_of(load_all()), "ok");
  expect_all_right();
  EXPECT_EQ(source->calls, 1U);
  EXPECT_EQ(source->given, 3 * columns);
}

TEST_F(Loads, ThroughStagingBuffers) {
  source->thread_safe = data->thread_safe = true;
  for (const Model& model : {Model::open(path).value(), Model::open(source).value()}) {
    add_all_of(model);
    for (const std::size_t size : {20'001, 5 << 20}) {
      std::vector<std::string> memory{std::string(size, '?'), std::string(size / 2, '?')};
      const std::vector<std::span<std::byte>> buffers{as_buffer(memory[0]), as_buffer(memory[1])};
      loaded.assign(items.size(), "");
      const auto take = [&, caller = std::this_thread::get_id()](const StagedBuffer& ready) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        for (const StagedPart& part : ready.parts) {
          const std::ptrdiff_t start = part.bytes.data() - buffers[ready.buffer].data();
          EXPECT_TRUE(start % 64 == 0 && start + part.bytes.size() <= buffers[ready.buffer].size());
          EXPECT_EQ(part.offset, loaded[part.item].size());
          loaded[part.item] += as_text(part.bytes);
        }
        return Result<void>();
      };
      ASSERT_EQ(code_of(load_staged(items, buffers, take)), "ok");
      expect_all_right();
    }
  }
}

TEST_F(Loads, AHeldBufferKeepsItsBytesUntilAnotherThreadLetsGo) {
  NEEDS_THREADS();
  const Model model = Model::open(path).value();
  add_all_of(model);
  for (const LoadOptions& options : {LoadOptions(), {1}, {4, DirectIo::always}}) {
    std::vector<std::string> memory(3, std::string(1 << 20, '?'));
    std::vector<std::span<std::byte>> buffers(memory.size());
    std::ranges::transform(memory, buffers.begin(), [](auto& each) { return as_buffer(each); });
    loaded.clear();
    for (const std::string& each : expected) loaded.emplace_back(each.size(), '?');
    std::vector<std::thread> copies;
    const auto start_a_copy = [&](const StagedBuffer& ready) {
      // The first buffer is slowest, so they come back out of order.
      copies.emplace_back([&, hold = ready.hold(), delay = ready.buffer == 0 ? 4 : 0,
                           parts = std::vector(ready.parts.begin(), ready.parts.end())] {
        std::this_thread::sleep_for(std::chrono::milliseconds(delay));
        for (const auto& [item, offset, bytes] : parts) {
          std::ranges::copy(as_text(bytes), loaded[item].data() + offset);
        }
      });
      return Result<void>();
    };
    EXPECT_EQ(code_of(load_staged(items, buffers, start_a_copy, options)), "ok");
    for (std::thread& copy : copies) copy.join();
    expect_all_right();
  }
}

TEST_F(Loads, CanBeCancelledWhileEveryBufferIsHeld) {
  const Model model = Model::open(path).value();
  add_all_of(model);
  std::string memory(1 << 20, '?');
  const std::vector<std::span<std::byte>> buffers{as_buffer(memory)};
  std::vector<Owner> holds;
  const auto keep = [&](const StagedBuffer& ready) {
    holds.push_back(ready.hold());
    return Result<void>();
  };
  const LoadOptions options{.cancelled = [&] { return !holds.empty(); }};
  EXPECT_EQ(code_of(load_staged(items, buffers, keep, options)), "cancelled");
  EXPECT_EQ(holds.size(), 1U);
}

TEST_F(Loads, DirectReadsIntoStagingBuffersAtAnyAlignment) {
  const Model model = Model::open(path).value();
  add_all_of(model);
  std::string memory(2 << 20, '?');
  const std::size_t to_a_page = -reinterpret_cast<std::uintptr_t>(memory.data()) % 4096;
  for (const std::size_t skew : {0, 1, 64, 4032}) {
    const std::vector buffers{as_buffer(memory).subspan(to_a_page + skew, 1'500'000)};
    const std::size_t end = to_a_page + skew + buffers[0].size();
    std::ranges::fill(memory, '?');
    loaded.assign(items.size(), "");
    const auto take = [&](const StagedBuffer& ready) {
      for (const StagedPart& part : ready.parts) loaded[part.item] += as_text(part.bytes);
      return Result<void>();
    };
    ASSERT_EQ(code_of(load_staged(items, buffers, take, {.direct_io = DirectIo::always})), "ok");
    expect_all_right();
    EXPECT_GE(memory.find_first_not_of('?'), to_a_page + skew);
    EXPECT_LT(memory.find_last_not_of('?'), end);
  }
}

TEST_F(Loads, StagingStopsAtTheCallbacksError) {
  const Model model = Model::open(path).value();
  add_all_of(model);
  std::string memory(1 << 20, '?');
  int calls = 0;
  const auto refuse = [&](const StagedBuffer& /*ready*/) -> Result<void> {
    ++calls;
    return Error(ErrorCode::out_of_memory, "the device is full");
  };
  using Buffers = std::vector<std::span<std::byte>>;
  const std::span<std::byte> whole = as_buffer(memory);
  EXPECT_EQ(load_staged(items, Buffers{whole}, refuse).error().reason(), "the device is full");
  for (const Buffers& bad : {Buffers{}, {whole.first(255)}, {whole, whole.last(999)}}) {
    EXPECT_EQ(code_of(load_staged(items, bad, refuse)), "invalid_argument");
  }
  EXPECT_EQ(calls, 1);
}

TEST_F(Loads, ABadRequestIsRefusedBeforeAnyWrite) {
  const std::string eight = described("bad", DataType::int64, {1});
  const Model bad =
      Model::open(
          folder.write("bad.onnx",
                       model_with({eight + stored_at("none", 0), eight + stored_at("d", 1 << 30),
                                   eight + int_field(7, 1) + int_field(7, 2),
                                   described("bad", DataType::string, {1}) + bytes_field(6, "text"),
                                   eight + bytes_field(9, "8 bytes.")})))
          .value();
  const Model good = Model::open(path).value();
  std::string out(12, '?');
  const auto refusal = [&](const TensorView& tensor, std::size_t begin, std::size_t size) {
    const std::vector<LoadRequest> requests{{good.graph().initializer(1), as_buffer(out).first(4)},
                                            {tensor, as_buffer(out).subspan(begin, size)}};
    const Result<void> done = load(requests);
    EXPECT_EQ(out, "????????????");
    EXPECT_THAT(done ? "" : done.error().message(),
                HasSubstr(tensor.exists() ? "'bad'" : "no such tensor"));
    return code_of(done);
  };
  const List<TensorView> tensors = bad.graph().initializer();
  EXPECT_EQ(refusal(tensors[0], 4, 8), "not_found");
  EXPECT_EQ(refusal(tensors[1], 4, 8), "truncated");
  EXPECT_EQ(refusal(tensors[2], 4, 8), "size_mismatch");
  EXPECT_EQ(refusal(tensors[3], 4, 8), "type_mismatch");
  EXPECT_EQ(refusal(tensors[4], 4, 7), "invalid_argument");
  EXPECT_EQ(refusal(tensors[4], 3, 8), "invalid_argument");
  EXPECT_EQ(refusal(TensorView(), 4, 8), "invalid_argument");
}

TEST_F(Loads, AFailedReadNamesTheTensorAndTheFile) {
  source->thread_safe = data->thread_safe = true;
  const Model model = Model::open(source).value();
  add_all_of(model);
  const auto failure = [&] {
    const Result<void> done = load_all();
    return done ? "" : code_of(done) + " " + done.error().message();
  };
  // One read takes this tensor and the chunks after it together.
  source->bad_byte = model.graph().initializer(3).file_range()->offset + 4000;
  EXPECT_THAT(failure(), HasSubstr("io_error archive: tensor 'nibbles': a bad block"));
  source->on_bad_byte = [] { return std::uint64_t{10}; };
  EXPECT_THAT(failure(), HasSubstr("truncated archive: tensor 'nibbles'"));
  source->bad_byte = model.graph().initializer(2).offset() + 9000;
  EXPECT_THAT(failure(), HasSubstr("truncated archive: tensor 'typed'"));
  source->bad_byte.reset();
  ++data->version;
  EXPECT_THAT(failure(), testing::ContainsRegex("changed archive: tensor 'far'.*data file 'd'"));
}

TEST_F(Loads, GiveWhatTheFilesHeldOrSayThatTheyChanged) {
  SKIP_IF(on_windows, "Windows lets no one shorten a mapped file");
  NEEDS_MAPPINGS();
  const Model model = Model::open(path).value();
  add_all_of(model);
  ASSERT_EQ(code_of(load_all()), "ok");
  fs::rename(folder.write("new", noise(source->bytes.size(), 9)), path);
  ASSERT_EQ(code_of(load_all({.direct_io = DirectIo::always})), "ok");
  expect_all_right();

  // ThreadSanitizer would hold back the guard's signal if the main thread were the one to wait.
  std::thread([&] { fs::resize_file(folder.path() / "d", 1 << 20); }).join();
  for (const DirectIo direct_io : {DirectIo::automatic, DirectIo::always}) {
    const Result<void> done = load_all({.direct_io = direct_io});
    if (done) {
      expect_all_right();
    } else {
      EXPECT_EQ(code_of(done), "changed");
      EXPECT_THAT(done.error().message(), testing::HasSubstr("data file 'd'"));
    }
  }
}

TEST_F(Loads, ReportsProgressAndStopsOnRequest) {
  const Model model = Model::open(path).value();
  add_all_of(model);
  std::uint64_t size = 0;
  for (const std::string& each : expected) size += each.size();
  std::vector<std::uint64_t> told;
  const Progress note = [&, caller = std::this_thread::get_id()](std::uint64_t done,
                                                                 std::uint64_t total) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_EQ(total, size);
    told.push_back(done);
  };
  ASSERT_EQ(code_of(load_all({.progress = note})), "ok");
  EXPECT_TRUE(std::ranges::is_sorted(told) && told.back() == size);

  told.clear();
  EXPECT_EQ(code_of(load_all(
                {.threads = 1, .progress = note, .cancelled = [&] { return !told.empty(); }})),
            "cancelled");
  EXPECT_LT(told.at(0), size / 2);
  EXPECT_EQ(code_of(load_all({.cancelled = [] { return true; }})), "cancelled");
  const Progress throws = [](std::uint64_t, std::uint64_t) { throw std::runtime_error("stop"); };
  EXPECT_THROW((void)load_all({.progress = throws}), std::runtime_error);
}

}  // namespace
}  // namespace onnxmap::test
