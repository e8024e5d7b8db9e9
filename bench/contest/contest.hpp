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

/// The same, with each timing a single run, after an untimed `prepare`. `heading` is `CACHE/JOB`.
void prepared_contest(const std::string& heading, const std::string& workload,
                      const std::vector<Contender>& contenders,
                      const std::function<void(const path& file)>& prepare);

/// Registers the reading of every field under `job`, with `more` beside the usual contenders.
void add_fields_contests(const std::string& job, const std::vector<Contender>& more = {});

/// Takes a file out of the page cache.
void evict(const path& file);

/// Runs a function that registers contests, before `main`.
struct Contests {
  explicit Contests(void (*add)()) { add(); }
};

}  // namespace onnxmap::bench
