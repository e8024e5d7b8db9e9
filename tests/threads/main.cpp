#include <cstddef>
#include <future>
#include <iomanip>
#include <iostream>
#include <latch>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/load.hpp"
#include "onnxmap/onnxmap.hpp"
#include "onnxmap/remote.hpp"
#include "onnxmap/statistics.hpp"

// Usage: read_by_threads JOB PATH_OR_URL
//
// Reads a model's initializers on several threads, and prints what it found for a test to compare.
namespace onnxmap::test {
namespace {

constexpr unsigned threads = 4;

using Tensors = std::span<const TensorView>;
using Buffers = std::vector<std::vector<std::byte>>;

Buffers buffers_for(Tensors tensors) {
  Buffers buffers;
  for (const TensorView& tensor : tensors) buffers.emplace_back(tensor.byte_size().value());
  return buffers;
}

void print(const Buffers& buffers) {
  for (const std::vector<std::byte>& bytes : buffers) {
    std::cout << std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }
}

void print_means(Tensors tensors) {
  for (const Result<Statistics>& found : statistics(tensors, {.threads = threads})) {
    std::cout << std::setprecision(17) << found.value().mean.value_or(0) << '\n';
  }
}

void print_loaded(Tensors tensors) {
  Buffers buffers = buffers_for(tensors);
  std::vector<LoadRequest> requests;
  requests.reserve(tensors.size());
  for (std::size_t i = 0; i < tensors.size(); ++i) requests.push_back({tensors[i], buffers[i]});
  load(requests, {.threads = threads}).value();
  print(buffers);
}

/// Each thread copies every tensor, and two start at each place, so they race for the data files.
void print_copies(Tensors tensors) {
  std::latch start(threads);
  const auto copy_from = [&](std::size_t first) {
    Buffers buffers = buffers_for(tensors);
    start.arrive_and_wait();
    for (std::size_t step = 0; step < tensors.size(); ++step) {
      const std::size_t i = (first + step) % tensors.size();
      tensors[i].copy_bytes(buffers[i]).value();
    }
    return buffers;
  };
  std::vector<std::future<Buffers>> copies(threads);
  for (std::size_t i = 0; i < threads; ++i) {
    copies[i] = std::async(std::launch::async, copy_from, i / 2);
  }
  for (std::future<Buffers>& copy : copies) print(copy.get());
}

}  // namespace
}  // namespace onnxmap::test

int main(int argc, char** argv) {
  using namespace onnxmap;
  if (argc != 3) return 2;
  const std::string_view job = argv[1];
  const std::string name = argv[2];
  const Model model =
      (is_url(name) ? Model::open(url_source(name).value()) : Model::open(name)).value();
  const List<TensorView> initializers = model.graph().initializer();
  const std::vector<TensorView> tensors(initializers.begin(), initializers.end());
  if (job == "statistics") test::print_means(tensors);
  if (job == "load") test::print_loaded(tensors);
  if (job == "copy") test::print_copies(tensors);
}
