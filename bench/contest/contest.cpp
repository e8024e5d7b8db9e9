#include "contest/contest.hpp"

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <stdexcept>

#include "peers/workloads.hpp"

namespace onnxmap::bench {

namespace {

bool digests_differ = false;

double bytes_read_from_disk() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return 512.0 * static_cast<double>(usage.ru_inblock);
}

double peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  status >> kibibytes;
  return 1024 * kibibytes;
}

/// Gives what is resident now.
double restart_peak() {
  std::ofstream("/proc/self/clear_refs") << "5";
  return peak_resident_bytes();
}

void measure(benchmark::State& state, const std::string& title, const path& file,
             const Contender& contender, const std::function<void(const path&)>& prepare) {
  if (prepare) prepare(file);
  const double resident_before = restart_peak();
  const double read_before = bytes_read_from_disk();
  Digest digest = 0;
  while (state.KeepRunning()) {
    digest = contender.run(file);
    benchmark::ClobberMemory();
  }
  state.counters["disk_bytes"] = bytes_read_from_disk() - read_before;
  state.counters["more_resident_bytes"] = peak_resident_bytes() - resident_before;

  static std::map<std::string, Digest> first_digests;
  if (first_digests.try_emplace(title, digest).first->second != digest) {
    digests_differ = true;
    state.SkipWithError("the digest differs from another contender's");
  }
}

}  // namespace

void evict(const path& file) {
  const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
  const bool evicted = descriptor >= 0 && ::fdatasync(descriptor) == 0 &&
                       ::posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED) == 0;
  ::close(descriptor);
  if (!evicted) throw std::runtime_error("cannot evict " + file.string());
}

void prepared_contest(const std::string& heading, const std::string& workload,
                      const std::vector<Contender>& contenders,
                      const std::function<void(const path& file)>& prepare) {
  const std::string title = heading + "/" + workload;
  for (const Contender& contender : contenders) {
    auto* entry = benchmark::RegisterBenchmark((title + "/" + contender.name).c_str(), measure,
                                               title, workload_file(workload), contender, prepare);
    entry->UseRealTime()->Unit(benchmark::kMillisecond);
    if (prepare) entry->Iterations(1);
  }
}

void contest(Cache cache, const std::string& job, const std::string& workload,
             const std::vector<Contender>& contenders) {
  if (cache == Cache::cold) return prepared_contest("cold/" + job, workload, contenders, evict);
  prepared_contest("warm/" + job, workload, contenders, {});
}

}  // namespace onnxmap::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const bool ran = benchmark::RunSpecifiedBenchmarks() != 0;
  return ran && !onnxmap::bench::digests_differ ? 0 : 1;
}
