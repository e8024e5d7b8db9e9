#include <cstdint>
#include <vector>

#include "contest/contest.hpp"
#include "peers/plain_mapping.hpp"
#include "peers/workloads.hpp"

// Reading from the page cache, against libprotobuf and protozero.
namespace onnxmap::bench {

namespace {

template <Digest (*Decode)(const path&, Halves)>
Digest into_shared_buffer(const path& file) {
  static std::vector<std::uint16_t> buffer(4'000'000);
  return Decode(file, buffer);
}

const Contests warm_contests([] {
  contest(Cache::warm, "tensors", "embedded",
          {{"onnxmap", ours::list_tensors},
           {"libprotobuf", libprotobuf::list_tensors},
           {"protozero", protozero_loop::list_tensors}});

  add_fields_contests("fields");
  contest(Cache::warm, "guard", "minilm",
          {{"onnxmap", ours::read_fields}, {"unguarded", ours::read_fields_unguarded}});

  for (const char* workload : generated_workloads) {
    contest(Cache::warm, "versions", workload,
            {{"onnxmap_lazy", ours::read_versions_lazily},
             {"protozero", protozero_loop::read_versions}});
    contest(Cache::warm, "first_touch", workload,
            {{"mmap", [](const path& file) { return digest(PlainMapping(file).text().front()); }}});
  }

  contest(Cache::warm, "halves", "varint",
          {{"onnxmap", into_shared_buffer<ours::decode_halves>},
           {"libprotobuf", into_shared_buffer<libprotobuf::decode_halves>},
           {"protozero", into_shared_buffer<protozero_loop::decode_halves>}});
});

}  // namespace

}  // namespace onnxmap::bench
