#ifndef _WIN32
#include <sys/resource.h>
#include <sys/stat.h>
#endif

#include <atomic>
#include <thread>

#include "support/system.hpp"
#include "tensors.hpp"

namespace onnxmap::test {
namespace {

namespace fs = std::filesystem;

class External : public testing::Test {
 protected:
  Model open(const std::vector<std::string>& tensors, const OpenOptions& options = {}) const {
    return Model::open(folder.write("m/model.onnx", model_of(tensors)), options).value();
  }
  std::string read(const std::string& tensor, const ExternalOptions& options = {}) const {
    const Model model = open({tensor}, {.external = options});
    return copied(model.graph().initializer(0));
  }

  TempFolder folder;
  fs::path root = folder.path();
  fs::path data = folder.write("m/d", "data");
};

TEST_F(External, LocationsFollowThePolicy) {
  NEEDS_LINKS();
  for (const char* name : {"m/sub/d", "m/a..b", "m/модель", "m/x\\y", "m/#t0", "m/one", "m2/d"}) {
    folder.write(name, "data");
  }
  if (!on_wasm) fs::create_hard_link(root / "m/one", root / "m/hard");  // Emscripten makes none.
  fs::create_symlink("d", root / "m/link");
  fs::create_symlink("sub", root / "m/sublink");
  fs::create_symlink("../m2/d", root / "m/out");
  fs::create_symlink("../m2", root / "m/outlink");
  fs::create_symlink("nothing", root / "m/dangling");
#if defined(_WIN32) || defined(__EMSCRIPTEN__)
  fs::create_directory(root / "m/fifo");  // There are no such files here.
#else
  ASSERT_EQ(::mkfifo((root / "m/fifo").c_str(), 0600), 0);
#endif

  const std::string yes = "data";
  const std::string no = "!forbidden_location";
  const std::string irregular = "!not_a_regular_file";
  // The location, then what it gives: by default, without links, and with "m2" allowed.
  const std::vector<std::array<std::string, 4>> cases = {
      {"./d", yes, yes, yes},
      {"sub//d", yes, yes, yes},
      {"sub/../d", yes, yes, yes},
      {"../m/d", yes, yes, yes},
      {"a..b", yes, yes, yes},
      {"модель", yes, yes, yes},
      {"#t0", yes, yes, yes},
      {"sub\\d", yes, yes, yes},
      {"x\\y", yes, yes, yes},
      {"hard", yes, no, yes},
      {"link", yes, no, yes},
      {"sublink/d", yes, no, yes},
      {"out", no, no, yes},
      {"outlink/d", no, no, yes},
      {"../m2/d", no, no, yes},
      {"..\\m2\\d", no, no, yes},
      {utf8_of(root / "m2/d"), no, no, yes},
      {utf8_of(data), no, no, no},
      {"../missing", no, no, no},
      {"C:\\d", no, no, no},
      {std::string("d\0x", 3), no, no, no},
      {"*/_ORT_MEM_ADDR_/*", no, no, no},
      {"*/_ORT_NATIVE_ENDIAN_MEM_ADDR_/*", no, no, no},
      {"sub", irregular, irregular, irregular},
      {".", irregular, irregular, irregular},
      {"fifo", irregular, irregular, irregular},
      {"missing", "!not_found", "!not_found", "!not_found"},
      {"dangling", "!not_found", no, "!not_found"},
  };
  for (const auto& [location, usual, strict, widened] : cases) {
    if (on_wasm && location == "hard") continue;
    const std::string tensor = external_bytes(location, 4);
    EXPECT_EQ(read(tensor), usual) << location;
    EXPECT_EQ(read(tensor, {.links = Links::strict}), strict) << location;
    EXPECT_EQ(read(tensor, {.allowed_roots = {root / "m2"}}), widened) << location;
  }
}

TEST_F(External, KeysAreParsedStrictly) {
  const auto with = [&](Keys keys) {
    keys.insert(keys.begin(), {"location", "d"});
    return read(head(DataType::uint8, {2}) + bytes_field(9, "no") + external_keys(keys));
  };
  EXPECT_EQ(with({}), "da");
  EXPECT_EQ(with({{"length", "0"}, {"offset", "x"}, {"offset", "02"}}), "ta");
  EXPECT_EQ(with({{"basepath", "sub"}, {"Offset", "1"}, {"checksum", "0"}, {"length", "2"}}), "da");
  EXPECT_EQ(with({{"length", "3"}}), "!size_mismatch");
  EXPECT_EQ(with({{"offset", "9223372036854775807"}}), "!truncated");
  EXPECT_EQ(with({{"location", ""}}), "!bad_external_data");
  for (const char* bad : {"", "-1", "+1", " 1", "0x1", "1.0", "1_2", "18446744073709551615"}) {
    EXPECT_EQ(with({{"offset", bad}}), "!bad_external_data") << bad;
  }
  EXPECT_EQ(read(external_bytes("d", 2) + int_field(14, 0) + bytes_field(9, "in")), "in");
}

TEST_F(External, ShortEmptyAndPointerFiles) {
  folder.write("m/empty", "");
  folder.write("m/lfs", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 4\n");
  EXPECT_EQ(read(external_bytes("empty", 0)), "");
  EXPECT_EQ(read(external_bytes("lfs", 4)), "!lfs_pointer");
  const Model model = open({external_bytes("d", 4, 1)});
  EXPECT_THAT(model.graph().initializer(0).bytes().error().message(),
              HasSubstr("'t': wanted 4 bytes at offset 1 of data file 'd': the file has only 4"));
}

TEST_F(External, HuggingFaceCacheByBareNameAfterChangingFolder) {
  NEEDS_LINKS();
  folder.write("blobs/1", model_of({external_bytes("model.onnx_data", 4)}));
  folder.write("blobs/2", "blob");
  const fs::path snapshot = root / "snapshots/rev/onnx";
  fs::create_directories(snapshot);
  fs::create_symlink("../../../blobs/1", snapshot / "model.onnx");
  fs::create_symlink("../../../blobs/2", snapshot / "model.onnx_data");
  const fs::path before = fs::current_path();
  fs::current_path(snapshot);
  const Model model = Model::open("model.onnx").value();
  fs::current_path(before);
  EXPECT_EQ(copied(model.graph().initializer(0)), "blob");
  EXPECT_EQ(model.graph().initializer(0).file_range()->path, utf8_of(root / "blobs/2"));
}

TEST_F(External, FileRangesReachPastFourGiB) {
  const std::int64_t far = (std::int64_t{5} << 30U) + 1;
  append_after_zeros(data, far, "far");
  const std::string inside = head(DataType::uint8, {2}) + bytes_field(9, "in");
  const Model model = open({external_bytes("d", 3, far), inside});
  EXPECT_EQ(copied(model.graph().initializer(0)), "far");
  EXPECT_EQ(model.graph().initializer(0).file_range()->offset, far);
  EXPECT_EQ(model.graph().initializer(1).file_range()->offset, fs::file_size(model.path()) - 2);
}

TEST_F(External, ManyFilesFromManyThreadsWithFewDescriptors) {
  NEEDS_THREADS();
  std::vector<std::string> tensors;
  for (int i = 100; i < 400; ++i) {
    tensors.push_back(external_bytes(std::to_string(i), 3));
    folder.write("m/" + std::to_string(i), std::to_string(i));
  }
  const Model model = open(tensors);
#ifndef _WIN32
  rlimit before{};
  ASSERT_EQ(::getrlimit(RLIMIT_NOFILE, &before), 0);
  const rlimit low{64, before.rlim_max};
  ASSERT_EQ(::setrlimit(RLIMIT_NOFILE, &low), 0);
#endif
  std::atomic<int> right = 0;
  std::array<std::thread, 4> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      int i = 100;
      for (const TensorView tensor : model.graph().initializer()) {
        right += copied(tensor) == std::to_string(i++) ? 1 : 0;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
#ifndef _WIN32
  ::setrlimit(RLIMIT_NOFILE, &before);
#endif
  EXPECT_EQ(right, 1200);
}

TEST_F(External, TheCapCountsEachFileOnceWhileAnOwnerLives) {
  NEEDS_MAPPINGS();
  folder.write("m/e", "else");
  const OpenOptions one{.limits = {.max_mappings = 1}};
  Memory kept;
  {
    const Model model = open({external_bytes("d", 4), external_bytes("./d", 4)}, one);
    kept = {*model.graph().initializer(0).bytes(), *model.graph().initializer(0).owner()};
    EXPECT_EQ(model.graph().initializer(1).bytes()->data(), kept.bytes.data());
  }
  const Model model = open({external_bytes("e", 4)}, one);
  EXPECT_EQ(copied(model.graph().initializer(0)), "!limit_exceeded");
  EXPECT_EQ(as_text(kept.bytes), "data");
  kept = {};
  EXPECT_EQ(copied(model.graph().initializer(0)), "else");
}

TEST_F(External, AResolverIsAskedUntilItSucceeds) {
  int calls = 0;
  const Resolver resolver = [&](std::string_view location) -> Result<Memory> {
    if (++calls == 1) return Error(ErrorCode::io_error, "not yet");
    return in_memory(location);
  };
  const TensorDocument lost = open_tensor(external_bytes("../x", 4));
  const TensorDocument found =
      open_tensor(external_bytes("../x", 4), {.external = {.resolver = resolver}});
  EXPECT_EQ(copied(lost.view()), "!not_found");
  EXPECT_EQ(copied(found.view()), "!io_error");
  EXPECT_EQ(copied(found.view()), "../x");
  EXPECT_EQ(outcome(found.view().file_range()), "!unsupported");
  EXPECT_EQ(calls, 2);
}

}  // namespace
}  // namespace onnxmap::test
