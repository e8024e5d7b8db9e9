// A data file is opened later than its model, when its name may mean another file.
#ifndef _WIN32
#include <sys/wait.h>
#endif

#include <chrono>
#include <future>
#include <thread>

#include "onnxmap/repack.hpp"
#include "onnxmap/rewriter.hpp"
#include "support/system.hpp"
#include "tensors.hpp"

namespace onnxmap::test {
namespace {

namespace fs = std::filesystem;

class Identity : public testing::TestWithParam<Loading> {
 protected:
  void SetUp() override {
    SKIP_IF(on_windows && GetParam() == Loading::map,
            "Windows may refuse to replace a mapped file");
  }
  Model open(const fs::path& name = "m/model.onnx") const {
    return Model::open(root / name, {.loading = GetParam()}).value();
  }
  void replace(const fs::path& name, std::string_view bytes) const {
    fs::rename(folder.write("incoming", bytes), root / name);
  }
  static std::string first_of(const Model& model) { return copied(model.graph().initializer(0)); }
  /// Longer than any tick of the clock that stamps files.
  static void let_time_pass() { std::this_thread::sleep_for(std::chrono::milliseconds(30)); }

  TempFolder folder;
  fs::path root = folder.path();
  std::string first_half = model_of({external_bytes("d", 3, 0)});
  std::string second_half = model_of({external_bytes("d", 3, 3)});
  fs::path data = folder.write("m/d", "oldxxx");
  fs::path path = folder.write("m/model.onnx", first_half);
};

TEST_P(Identity, ANewPairIsNotMixedWithTheOldModel) {
  for (const std::string& successor : {second_half, first_half}) {
    replace("m/model.onnx", first_half);
    const Model model = open();
    replace("m/d", "yyynew");
    replace("m/model.onnx", successor);
    EXPECT_EQ(first_of(model), "!changed");
  }
}

TEST_P(Identity, NorIsOneWrittenAfterDeletingTheOld) {
  const Model model = open();
  let_time_pass();
  fs::remove(path);
  fs::remove(data);
  folder.write("m/d", "yyynew");
  EXPECT_EQ(first_of(model), "!changed");
  folder.write("m/model.onnx", second_half);
  EXPECT_EQ(first_of(model), "!changed");
}

TEST_P(Identity, NorIsAnOlderPairInAFolderThatTookThePlace) {
  NEEDS_LINKS();
  folder.write("next/d", "yyynew");
  folder.write("next/model.onnx", second_half);
  fs::create_symlink("m", root / "current");
  let_time_pass();
  const Model model = open("current/model.onnx");
  fs::remove(root / "current");
  fs::create_symlink("next", root / "current");
  EXPECT_EQ(first_of(model), "!changed");

  fs::remove(root / "current");
  fs::create_symlink("m", root / "current");
  EXPECT_EQ(first_of(model), "old");
}

TEST_P(Identity, NorIsAnOlderFileThatALinkNowLeadsTo) {
  NEEDS_LINKS();
  fs::rename(data, root / "m/v1");
  folder.write("m/v2", "yyynew");
  fs::create_symlink("v1", data);
  let_time_pass();
  const Model model = open();
  fs::remove(data);
  fs::create_symlink("v2", data);
  replace("m/model.onnx", second_half);
  EXPECT_EQ(first_of(model), "!changed");
}

TEST_P(Identity, DataThatWasReadStaysAsItWas) {
  const Model model = open();
  EXPECT_EQ(first_of(model), "old");
  replace("m/d", "yyynew");
  replace("m/model.onnx", second_half);
  EXPECT_EQ(first_of(model), "old");
}

TEST_P(Identity, DataThatIsReplacedAloneOrComesLateIsNotTaken) {
  const Model replaced = open();
  let_time_pass();
  replace("m/d", "yyynew");
  EXPECT_EQ(first_of(replaced), "!changed");

  const Model overwritten = open();
  const Model from_memory =
      Model::open(in_memory(first_half), {.external = {.base_folder = root / "m"}}).value();
  let_time_pass();
  folder.write("m/d", "zzznew");
  EXPECT_EQ(first_of(overwritten), "!changed");
  EXPECT_EQ(first_of(from_memory), "!changed");

  fs::remove(data);
  const Model early = open();
  EXPECT_EQ(first_of(early), "!not_found");
  let_time_pass();
  folder.write("m/d", "oldxxx");
  EXPECT_EQ(first_of(early), "!changed");
  EXPECT_EQ(first_of(open()), "old");
}

TEST_P(Identity, ATouchedModelAndNewNeighboursAreNoChange) {
  SKIP_IF(!has_leases && !on_wasm && GetParam() == Loading::map,
          "a mapping with no guard cannot tell a touch from a write");
  folder.write("m/sub/d", "old");
  replace("m/model.onnx", model_of({external_bytes("sub/d", 3)}));
  const Model model = open();
  let_time_pass();
  folder.write("m/sub/other", "");
  fs::last_write_time(path, fs::file_time_type::clock::now());
  fs::permissions(path, fs::perms::owner_read);
  EXPECT_EQ(first_of(model), "old");
}

TEST_P(Identity, AnOlderFolderOfDataThatTookThePlaceIsNotTaken) {
  folder.write("m/sub/d", "old");
  folder.write("m/next/d", "new");
  replace("m/model.onnx", model_of({external_bytes("sub/d", 3)}));
  const Model model = open();
  let_time_pass();
  fs::rename(root / "m/sub", root / "m/before");
  fs::rename(root / "m/next", root / "m/sub");
  EXPECT_EQ(first_of(model), "!changed");
}

TEST_P(Identity, DataThatOutlivesItsModelStillReads) {
  let_time_pass();
  const Model removed = open();
  fs::remove(path);
  EXPECT_EQ(first_of(removed), "old");

  folder.write("m/model.onnx", first_half);
  let_time_pass();
  const Model replaced = open();
  replace("m/model.onnx", second_half);
  EXPECT_EQ(first_of(replaced), "old");
}

TEST_P(Identity, ASkeletonNeverPointsIntoAnotherFile) {
  const auto holding = [](char fill) {
    return model_of({head(DataType::uint8, {2000}) + bytes_field(9, std::string(2000, fill))});
  };
  replace("m/model.onnx", holding('a'));
  const Model model = open();
  replace("m/model.onnx", holding('b'));
  EXPECT_EQ(outcome(make_skeleton(model)), "!changed");
  EXPECT_EQ(outcome(repack(model, root / "m/s.onnx", {.layout = DataLayout::skeleton})),
            "!changed");
  EXPECT_FALSE(fs::exists(root / "m/s.onnx"));
  replace("m/model.onnx", holding('a'));
  EXPECT_EQ(outcome(make_skeleton(model)), "ok");

  replace("m/d", std::string(2000, 'a'));
  replace("m/model.onnx", model_of({external_bytes("d", 2000)}));
  const Model split = open();
  EXPECT_EQ(outcome(make_skeleton(split)), "ok");
  replace("m/d", std::string(2000, 'b'));
  EXPECT_EQ(outcome(make_skeleton(split)), "!changed");
}

TEST_P(Identity, AnOldStructureIsNotSavedOverNewData) {
  for (const bool was_read : {false, true}) {
    replace("m/d", "oldxxx");
    replace("m/model.onnx", first_half);
    const Model model = open();
    if (was_read) first_of(model);
    replace("m/d", "yyynew");
    replace("m/model.onnx", second_half);
    EXPECT_EQ(outcome(repack(model, path)), "!changed");
    EXPECT_EQ(outcome(Rewriter(model).save(path)), "!changed");
    EXPECT_EQ(first_of(open()), "new");
  }
}

TEST_P(Identity, SavingOverItsOwnFileLeavesAModelReadable) {
  const Model model = open();
  EXPECT_EQ(outcome(Rewriter(model).save(path)), "ok");
  EXPECT_EQ(outcome(Rewriter(model).save(path)), "ok");
  EXPECT_EQ(first_of(model), "old");
}

INSTANTIATE_TEST_SUITE_P(, Identity, testing::Values(Loading::map, Loading::read),
                         [](const auto& run) {
                           return run.param == Loading::map ? "map" : "read";
                         });

#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)

TEST(Fork, AChildReadsThoughAnotherThreadWasOpeningAFile) {
  std::promise<void> opening;
  std::promise<void> forked;
  const Resolver resolver = [&](std::string_view location) -> Result<Memory> {
    if (location == "slow") {
      opening.set_value();
      forked.get_future().wait();
    }
    return in_memory(location);
  };
  const std::string bytes = model_of({external_bytes("slow", 4), external_bytes("fast", 4)});
  const Model model = Model::open(in_memory(bytes), {.external = {.resolver = resolver}}).value();
  std::thread reader([&] { EXPECT_EQ(copied(model.graph().initializer(0)), "slow"); });
  opening.get_future().wait();

  const pid_t child = ::fork();
  if (child == 0) {
    ::alarm(10);
    ::_exit(copied(model.graph().initializer(1)) == "fast" ? 0 : 1);
  }
  forked.set_value();
  reader.join();
  int status = -1;
  ASSERT_EQ(::waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

#endif

}  // namespace
}  // namespace onnxmap::test
