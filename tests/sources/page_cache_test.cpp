// What a load and a weight stream do to Linux's page cache.
#if defined(__linux__) && !defined(ONNXMAP_PORTABLE)

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <thread>

#include "models.hpp"

namespace onnxmap::test {
namespace {

/// A file that is opened in the instant of its writing is not trusted enough to be read directly.
constexpr std::chrono::milliseconds settling{30};

class PageCache : public testing::Test {
 protected:
  void SetUp() override {
    evict();
    std::this_thread::sleep_for(settling);
    if (cached_share() > 0) GTEST_SKIP() << "this file system keeps every file in memory";
  }

  void evict(off_t length = 0) const {
    const int file = ::open(data.c_str(), O_RDONLY | O_CLOEXEC);
    ::fdatasync(file);
    ::posix_fadvise(file, 0, length, POSIX_FADV_DONTNEED);
    ::close(file);
  }

  double cached_share() const {
    std::vector<unsigned char> pages(size / ::getpagesize());
    EXPECT_EQ(::mincore(const_cast<std::byte*>(tensor.bytes()->data()), size, pages.data()), 0);
    const auto cached = std::ranges::count_if(pages, [](unsigned char page) { return page & 1U; });
    return static_cast<double>(cached) / static_cast<double>(pages.size());
  }

  bool loads(DirectIo direct_io) const {
    std::string out(size, '?');
    const LoadRequest request{tensor, as_buffer(out)};
    return load({&request, 1}, {.direct_io = direct_io}) && out == weights;
  }

  /// The kernel's flags for the data file's mapping.
  std::string advice() const {
    std::ifstream areas("/proc/self/smaps");
    std::string line;
    while (std::getline(areas, line) && !line.ends_with(data.string())) {
    }
    while (std::getline(areas, line) && !line.starts_with("VmFlags")) {
    }
    return line;
  }

  static constexpr std::size_t size = std::size_t{16} << 20U;
  std::string weights = noise(size, 1);
  TempFolder folder;
  std::filesystem::path data = folder.write("d", weights);
  std::string bytes = model_with({described("w", DataType::uint8, {size}) + stored_at("d", 0)});
  Model model = Model::open(folder.write("m.onnx", bytes)).value();
  TensorView tensor = model.graph().initializer(0);
};

TEST_F(PageCache, ALoadLeavesItAsItWasUnlessToldToFillIt) {
  EXPECT_TRUE(loads(DirectIo::automatic));
  EXPECT_EQ(cached_share(), 0);
  EXPECT_TRUE(loads(DirectIo::never));
  EXPECT_EQ(cached_share(), 1);
  evict(size / 2);
  EXPECT_TRUE(loads(DirectIo::automatic));
  EXPECT_NEAR(cached_share(), 0.5, 0.2);  // Evicting is only advice, and can leave a folio.
}

TEST_F(PageCache, OneStreamsEndLeavesAnothersAdvice) {
  WeightStream first(model.view());
  first.begin();
  if (advice().find(" hg") == std::string::npos) GTEST_SKIP() << "this kernel has no huge pages";
  WeightStream(model.view()).begin();
  EXPECT_THAT(advice(), HasSubstr(" hg"));
}

TEST(Tmpfs, ALoadReadsItNormally) {
  struct statfs system{};
  if (::statfs("/dev/shm", &system) != 0 || system.f_type != TMPFS_MAGIC)
    GTEST_SKIP() << "there is no tmpfs at /dev/shm";
  const std::string weights = noise(100'000, 1);
  const std::filesystem::path path = "/dev/shm/onnxmap-test-" + std::to_string(::getpid());
  std::ofstream(path) << model_with({raw_tensor("w", weights)});
  std::this_thread::sleep_for(settling);
  const Model model = Model::open(path).value();
  std::string out(weights.size(), '?');
  const LoadRequest request{model.graph().initializer(0), as_buffer(out)};
  EXPECT_TRUE(load({&request, 1}, {.direct_io = DirectIo::always}) && out == weights);
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace onnxmap::test

#endif
