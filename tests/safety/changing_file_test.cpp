#include <gtest/gtest.h>

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "onnxmap/check.hpp"
#include "onnxmap/onnxmap.hpp"
#include "safety/models.hpp"
#include "support/exercise.hpp"
#include "support/random_model.hpp"
#include "support/system.hpp"
#include "support/temp_folder.hpp"

namespace onnxmap::test {
namespace {

/// Runs until its scope ends. Not every standard library has `std::jthread`.
class Meanwhile {
 public:
  explicit Meanwhile(const std::function<void(const std::atomic<bool>& stop)>& work)
      : thread_(work, std::cref(stop_)) {}
  Meanwhile(const Meanwhile&) = delete;
  Meanwhile& operator=(const Meanwhile&) = delete;
  ~Meanwhile() {
    stop_ = true;
    thread_.join();
  }

 private:
  std::atomic<bool> stop_ = false;
  std::thread thread_;
};

/// A file that is open for writing has no guard, so their views see each write.
std::vector<Model> open_unguarded(const std::filesystem::path& path, std::size_t count) {
  const std::fstream writer(path, std::ios::in | std::ios::out | std::ios::binary);
  std::vector<Model> models;
  while (models.size() < count)
    models.push_back(Model::open(path, {.verify = Verify::lazy}).value());
  return models;
}

/// Large enough to be indexed, and with merged messages.
std::string indexed_model(RandomMessages& random) {
  const Model plain = Model::open(in_memory(model_around(bytes_field(7, chain_graph(30))))).value();
  return random.encode(tree_of(plain.view()), MessageType::model,
                       {.shuffle = true, .split = true, .repack = true});
}

// The caller's memory stands in for a mapping here, as a sanitizer guards its ends to the byte.
TEST(ChangingFile, IsNeverReadOutOfBounds) {
  std::size_t changed_answers = 0;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    RandomMessages random(seed);
    const Memory memory = in_memory(indexed_model(random));
    const Model model = Model::open(memory).value();
    const GraphView graph = model.graph();
    const std::uint64_t before = seed % 2 == 0 ? Exercise(model).digest() : 0;
    for (std::uint64_t left = 2U << seed; left != 0; --left) {
      const_cast<std::byte&>(memory.bytes[random.below(memory.bytes.size())]) =
          static_cast<std::byte>(random.below(256));
    }
    changed_answers += Exercise(model).digest() != before && seed % 2 == 0 ? 1 : 0;
    (void)check(model);
    for (const NodeView node : graph.node()) {
      const auto* const text = reinterpret_cast<const std::byte*>(node.op_type().data());
      ASSERT_TRUE(
          node.op_type().empty() ||
          (text > memory.bytes.data() && text + node.op_type().size() <= &memory.bytes.back() + 1));
    }
  }
  EXPECT_GT(changed_answers, 2U);
}

TEST(ChangingFile, MayBeRewrittenDuringAnyCall) {
  NEEDS_THREADS();
  RandomMessages random(1);
  const std::string bytes = indexed_model(random);
  const TempFolder folder;
  const std::filesystem::path path = folder.write("model.onnx", bytes);
  const std::uint64_t digest = Exercise(Model::open(path).value()).digest();
  {
    const std::vector<Model> models = open_unguarded(path, 4);
    const Meanwhile writer([&](const std::atomic<bool>& stop) {
      std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
      while (!stop) {
        const std::uint64_t at = random.below(bytes.size());
        for (const char each : {static_cast<char>(random.below(256)), bytes[at]}) {
          file.seekp(static_cast<std::streamoff>(at)).put(each).flush();
        }
      }
    });
    for (const Model& model : models) {
      (void)Exercise(model);
      (void)check(model);
    }
  }
  EXPECT_EQ(Exercise(Model::open(path).value()).digest(), digest);
}

// A table that hashes its keys again, to move or drop them, loses its way when they change.
TEST(ChangingFile, MayRenameValuesWhileTheyAreIndexed) {
  NEEDS_THREADS();
  std::string body;
  for (std::size_t i = 0; i < 2000; ++i) {
    body += bytes_field(1, node_of(value_name(i), value_name(2 * i)));
  }
  const std::string bytes =
      model_around(bytes_field(7, bytes_field(1, node_of("x", "y", graph_attribute(body)))));
  std::string renamed = bytes;
  for (std::size_t at = 100; at < renamed.size(); ++at) {
    renamed[at] = bytes[at] == 'v' ? 'w' : bytes[at];
  }
  const TempFolder folder;
  const std::filesystem::path path = folder.write("model.onnx", bytes);
  const std::vector<Model> models = open_unguarded(path, 12);
  const Meanwhile writer([&](const std::atomic<bool>& stop) {
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    for (bool turn = false; !stop; turn = !turn) {
      file.seekp(0) << (turn ? bytes : renamed) << std::flush;
    }
  });
  for (const Model& model : models) EXPECT_EQ(model.graph().find_consumers("x").size(), 1U);
}

TEST(ChangingFile, CannotTouchAPrivateCopy) {
  const TempFolder folder;
  const std::filesystem::path path =
      folder.write("model.onnx", model_around(bytes_field(7, chain_graph(100))));
  const Model copy = Model::open(path, {.loading = Loading::read}).value();
  const std::uint64_t digest = Exercise(Model::open(path).value()).digest();
  std::filesystem::resize_file(path, 0);
  EXPECT_EQ(Exercise(copy).digest(), digest);
}

}  // namespace
}  // namespace onnxmap::test
