#pragma once

#include <functional>
#include <string>
#include <vector>

#include "peers/contenders.hpp"

namespace onnxmap::bench {

enum class Cache { warm, cold };

struct Contender {
  std::string name;
  std::function<Digest(const path& file)> run;
};

/// Registers `CACHE/JOB/WORKLOAD/CONTENDER` for each contender. The suite fails unless all of one
/// job and workload give the same digest.
void contest(Cache cache, const std::string& job, const std::string& workload,
             const std::vector<Contender>& contenders);

/// Runs a function that registers contests, before `main`.
struct Contests {
  explicit Contests(void (*add)()) { add(); }
};

}  // namespace onnxmap::bench
