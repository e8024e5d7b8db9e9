#include "contest/contest.hpp"
#include "peers/workloads.hpp"

// Protobuf's classes: parsing, walking every field and freeing, on the drop-in and on libprotobuf.
namespace onnxmap::bench {

namespace {

void add_classes_contest(const char* workload) {
  contest(Cache::warm, "classes", workload,
          {{"dropin", dropin::read_fields},
           {"dropin_aligned", dropin::read_fields_aligned},
           {"libprotobuf", libprotobuf::read_fields}});
}

const Contests classes_contests([] {
  for (const char* workload : generated_workloads) add_classes_contest(workload);
  for (const char* workload : real_workloads) add_classes_contest(workload);
});

}  // namespace

}  // namespace onnxmap::bench
