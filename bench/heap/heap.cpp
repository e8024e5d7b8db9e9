#include <benchmark/benchmark.h>
#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <onnxmap/onnxmap.hpp>
#include <string>

#include "peers/contenders.hpp"
#include "peers/workloads.hpp"

// What the library allocates: to read everything, and for each entry of each index.
namespace onnxmap::bench {

namespace {

struct Heap {
  std::size_t allocations = 0;
  std::size_t live = 0;
  std::size_t peak = 0;
} heap;

void read_everything(benchmark::State& state, const path& file) {
  while (state.KeepRunning()) {
    const Heap before = heap;
    heap.peak = heap.live;
    benchmark::DoNotOptimize(ours::read_fields(file));
    const Heap after = heap;
    state.counters["peak_bytes"] = static_cast<double>(after.peak - before.live);
    state.counters["allocations"] = static_cast<double>(after.allocations - before.allocations);
  }
}

/// `use` makes the library build something, and returns how many entries that has.
void keep(benchmark::State& state, const path& file, std::size_t (*use)(const GraphView&)) {
  while (state.KeepRunning()) {
    const Model model = *Model::open(file);
    const std::size_t before = heap.live;
    const auto entries = static_cast<double>(use(model.graph()));
    const auto kept = static_cast<double>(heap.live - before);
    state.counters["bytes_per_entry"] = kept / entries;
  }
}

std::size_t index_positions(const GraphView& graph) {
  return graph.node().back().exists() ? graph.node_size() : 0;
}

std::size_t index_names(const GraphView& graph) {
  return graph.find_producer(graph.output(0).name()) ? graph.node_size() : 0;
}

std::size_t map_data_files(const GraphView& graph) {
  return std::ranges::count_if(graph.initializer(),
                               [](const TensorView& each) { return each.bytes().has_value(); });
}

void add_benchmarks() {
  using benchmark::RegisterBenchmark;
  for (const std::string workload : generated_workloads) {
    RegisterBenchmark(("heap/fields/" + workload + "/onnxmap").c_str(), read_everything,
                      workload_file(workload))
        ->Iterations(1);
  }
  const path graph = workload_file("graph");
  RegisterBenchmark("heap/positions/graph/onnxmap", keep, graph, index_positions)->Iterations(1);
  RegisterBenchmark("heap/names/graph/onnxmap", keep, graph, index_names)->Iterations(1);
  RegisterBenchmark("heap/data_files/shards/onnxmap", keep, workload_file("shards"), map_data_files)
      ->Iterations(1);
}

}  // namespace

}  // namespace onnxmap::bench

using onnxmap::bench::heap;

[[gnu::noinline]] void* operator new(std::size_t size) {
  void* block = std::malloc(std::max<std::size_t>(size, 1));
  if (block == nullptr) throw std::bad_alloc();
  ++heap.allocations;
  heap.live += ::malloc_usable_size(block);
  heap.peak = std::max(heap.peak, heap.live);
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  heap.live -= ::malloc_usable_size(block);
  std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }

int main(int argc, char** argv) {
  onnxmap::bench::add_benchmarks();
  benchmark::Initialize(&argc, argv);
  return benchmark::RunSpecifiedBenchmarks() != 0 ? 0 : 1;
}
