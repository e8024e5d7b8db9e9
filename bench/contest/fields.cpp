#include <algorithm>
#include <cstddef>
#include <map>
#include <onnxmap/onnxmap.hpp>
#include <string_view>
#include <vector>

#include "contest/contest.hpp"
#include "peers/plain_mapping.hpp"
#include "peers/workloads.hpp"

// Reading every field from the page cache.
namespace onnxmap::bench {

namespace {

/// One place in each page of the file that holds more than the inside of a tensor's `raw_data`.
std::vector<std::size_t> places_of_structure(const path& file) {
  constexpr std::size_t page = 4096;
  const Model model = *Model::open(file);
  const auto* start = reinterpret_cast<const char*>(model.bytes().data());
  std::vector<std::size_t> places;
  std::size_t next = 0;
  const auto add_up_to = [&](std::size_t end) {
    for (; next < end; next += page) places.push_back(next);
  };
  for (const FoundTensor& found : model.all_tensors()) {
    const std::string_view payload = found.tensor.raw_data();
    if (payload.size() < page) continue;
    const auto offset = static_cast<std::size_t>(payload.data() - start);
    add_up_to(offset);
    next = std::max(next, (offset + payload.size()) / page * page);
  }
  add_up_to(model.size());
  return places;
}

/// The least that any reader of a mapping takes: map, touch the structure's pages, and unmap.
Digest touch_structure(const path& file) {
  static std::map<path, std::vector<std::size_t>> known;
  std::vector<std::size_t>& places = known[file];
  if (places.empty()) places = places_of_structure(file);
  const PlainMapping mapping(file);
  Digest sum = 0;
  for (const std::size_t place : places) sum += digest(mapping.text()[place]);
  return sum;
}

}  // namespace

void add_fields_contests(const std::string& job, const std::vector<Contender>& more) {
  std::vector<Contender> contenders{{"onnxmap", ours::read_fields},
                                    {"onnxmap_lazy", ours::read_fields_lazily},
                                    {"libprotobuf", libprotobuf::read_fields},
                                    {"protozero", protozero_loop::read_fields}};
  contenders.insert(contenders.end(), more.begin(), more.end());
  for (const char* workload : {"exported", "graph", "trees", "external"}) {
    contest(Cache::warm, job, workload, contenders);
  }
  for (const char* workload : real_workloads) {
    contest(Cache::warm, job, workload, contenders);
    contest(Cache::warm, job + "_floor", workload, {{"touch", touch_structure}});
  }
}

}  // namespace onnxmap::bench
