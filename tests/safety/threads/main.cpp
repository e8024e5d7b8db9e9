#include <cstdint>
#include <iostream>
#include <latch>
#include <string>
#include <thread>
#include <vector>

#include "onnxmap/check.hpp"
#include "onnxmap/onnxmap.hpp"
#include "safety/models.hpp"
#include "support/exercise.hpp"
#include "support/temp_folder.hpp"

// Threads race to build one model's indexes and to open its data files. Each must get the answers
// that a thread alone does, and ThreadSanitizer must have nothing to say.
namespace onnxmap::test {
namespace {

std::filesystem::path write_model(const TempFolder& folder) {
  // In several records, so that the list of the graph's pieces is raced for too.
  std::string records = bytes_field(7, chain_graph(150));
  for (std::size_t i = 0; i < 12; ++i) {
    const std::string file = value_name(i / 2);
    folder.write(file, "data");
    const std::string location = bytes_field(13, bytes_field(1, "location") + bytes_field(2, file));
    records += bytes_field(7, bytes_field(5, int_field(2, 6) + bytes_field(8, std::to_string(i)) +
                                                 location + int_field(14, 1)));
  }
  return folder.write("model.onnx", model_around(records));
}

/// Each turn starts with another call, so that unlike calls overlap as well.
std::uint64_t answers(const Model& model, std::size_t turn) {
  std::uint64_t sum = 0;
  for (std::size_t step = turn; step < turn + 3; ++step) {
    if (step % 3 == 0) sum += Exercise(model).digest();
    if (step % 3 == 1) sum += check(model).size();
    if (step % 3 == 2) {
      for (const TensorView tensor : model.graph().initializer()) {
        sum += tensor.owner().value() != nullptr;
      }
    }
  }
  return sum;
}

bool threads_agree(const std::filesystem::path& path, const OpenOptions& options) {
  constexpr std::size_t threads = 6;
  const Model shared = Model::open(path, options).value();
  std::vector<std::uint64_t> found(threads);
  std::latch start(threads);
  {
    std::vector<std::jthread> running;
    running.reserve(threads);
    for (std::size_t turn = 0; turn < threads; ++turn) {
      running.emplace_back([&, turn, copy = shared] {
        start.arrive_and_wait();
        found[turn] = answers(turn < 3 ? shared : copy, turn);
      });
    }
  }
  return found == std::vector(threads, answers(Model::open(path).value(), 0));
}

}  // namespace
}  // namespace onnxmap::test

int main() {
  using namespace onnxmap;
  const test::TempFolder folder;
  const std::filesystem::path path = test::write_model(folder);
  for (const OpenOptions& options :
       {OpenOptions(), OpenOptions{.verify = Verify::lazy, .release_pages = true},
        OpenOptions{.loading = Loading::read}, OpenOptions{.loading = Loading::ranges}}) {
    if (test::threads_agree(path, options)) continue;
    std::cerr << "threads that share a model got different answers\n";
    return 1;
  }
  std::cout << "threads that share a model agree\n";
}
