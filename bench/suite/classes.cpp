#include "contest/contest.hpp"
#include "peers/workloads.hpp"

// Protobuf's classes, on the drop-in and on libprotobuf: parsing, then walking every field or
// serializing, and freeing.
namespace onnxmap::bench {

namespace {

void add_classes_contest(const char* workload) {
  contest(Cache::warm, "classes", workload,
          {{"dropin", dropin::read_fields},
           {"dropin_aligned", dropin::read_fields_aligned},
           {"libprotobuf", libprotobuf::read_fields}});
  contest(Cache::warm, "round_trip", workload,
          {{"dropin", dropin::round_trip}, {"libprotobuf", libprotobuf::round_trip}});
}

const Contests classes_contests([] {
  for (const char* workload : generated_workloads) add_classes_contest(workload);
  for (const char* workload : real_workloads) add_classes_contest(workload);
});

}  // namespace

}  // namespace onnxmap::bench
