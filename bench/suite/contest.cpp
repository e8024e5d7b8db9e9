#include "suite/contest.hpp"

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <map>
#include <stdexcept>

#include "peers/workloads.hpp"

namespace onnxmap::bench {

namespace {

bool digests_differ = false;

void evict(const path& file) {
  const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
  const bool evicted = descriptor >= 0 && ::fdatasync(descriptor) == 0 &&
                       ::posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED) == 0;
  ::close(descriptor);
  if (!evicted) throw std::runtime_error("cannot evict " + file.string());
}

double bytes_read_from_disk() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return 512.0 * static_cast<double>(usage.ru_inblock);
}

void measure(benchmark::State& state, Cache cache, const std::string& title, const path& file,
             const Contender& contender) {
  if (cache == Cache::cold) evict(file);
  const double read_before = bytes_read_from_disk();
  Digest digest = 0;
  while (state.KeepRunning()) {
    digest = contender.run(file);
    benchmark::ClobberMemory();
  }
  state.counters["disk_bytes"] = bytes_read_from_disk() - read_before;

  static std::map<std::string, Digest> first_digests;
  if (first_digests.try_emplace(title, digest).first->second != digest) {
    digests_differ = true;
    state.SkipWithError("the digest differs from another contender's");
  }
}

}  // namespace

void contest(Cache cache, const std::string& job, const std::string& workload,
             const std::vector<Contender>& contenders) {
  const std::string title = (cache == Cache::cold ? "cold/" : "warm/") + job + "/" + workload;
  for (const Contender& contender : contenders) {
    auto* entry = benchmark::RegisterBenchmark((title + "/" + contender.name).c_str(), measure,
                                               cache, title, workload_file(workload), contender);
    entry->UseRealTime()->Unit(benchmark::kMillisecond);
    if (cache == Cache::cold) entry->Iterations(1);
  }
}

}  // namespace onnxmap::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const bool ran = benchmark::RunSpecifiedBenchmarks() != 0;
  return ran && !onnxmap::bench::digests_differ ? 0 : 1;
}
