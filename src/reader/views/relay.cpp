#include "views/relay.hpp"

#include <algorithm>
#include <atomic>
#include <new>
#include <vector>

namespace onnxmap::detail {

namespace {

constexpr std::size_t leg_size = std::size_t{256} << 10U;
/// The rest of the file may be weights, but a list that has run this long is likely to go on for
/// longer than a thread takes to start.
constexpr std::size_t least_behind = 8 * leg_size;
constexpr std::size_t least_legs = 8;
constexpr std::size_t most_legs = 512;

/// The first place from which several records of the list follow each other. Null if there is none.
const std::byte* guess_start(const std::byte* from, const std::byte* end, unsigned tag) noexcept {
  constexpr int convincing = 8;
  for (const std::byte* start = from; start != from + long_record; ++start) {
    const std::byte* at = start;
    Slot value{};
    for (int seen = 0; seen != convincing && at != nullptr; ++seen) {
      at = read_tagged<WireType::delimited>(at, end, tag, value);
    }
    if (at != nullptr) return start;
  }
  return nullptr;
}

}  // namespace

Run Relay::check(const ListAhead& list, CheckRun check_run) noexcept {
  Run so_far{list.rest.data(), list.rest.data()};
  const unsigned threads = list.parent.source->options().threads;
  const std::size_t position = list.parent.source->position_of(list.rest.data());
  const std::size_t behind = std::min(list.behind, position - std::min(position, last_end_));
  if (threads == 1 || behind < least_behind) return so_far;
  try {
    while (true) {
      const auto done = static_cast<std::size_t>(so_far.end - so_far.begin);
      // A round grows with what the list has proved, which bounds the work that can be wasted.
      const std::size_t legs = std::min(
          {(list.rest.size() - done) / leg_size, (behind + done) / leg_size * 8, most_legs});
      if (legs < least_legs) break;
      if (!crew_) crew_ = std::make_unique<io::Crew>(threads);
      if (!crew_->has_helpers() || !run_round(list, check_run, legs, so_far)) break;
    }
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the scan does the rest alone.
  }
  last_end_ = list.parent.source->position_of(so_far.end);
  return so_far;
}

bool Relay::run_round(const ListAhead& list, CheckRun check_run, std::size_t legs, Run& so_far) {
  const std::byte* const first = so_far.end;
  const std::byte* const end = list.rest.data() + list.rest.size();
  const auto stop_of = [first](std::size_t leg) { return first + (leg + 1) * leg_size; };
  std::vector<Run> runs(legs);
  std::atomic<bool> has_ended = false;
  crew_->run(legs, [&](std::size_t leg) {
    if (has_ended) return;
    const std::byte* const begin =
        leg == 0 ? first : guess_start(stop_of(leg - 1), end, list.field.short_tag());
    if (begin != nullptr) runs[leg] = check_run(list, begin, stop_of(leg));
    // A wrong guess fails at once, and says nothing of the list.
    const bool guessed_wrong = begin != nullptr && leg != 0 && runs[leg].end == begin;
    if (!guessed_wrong && (begin == nullptr || runs[leg].end < stop_of(leg))) has_ended = true;
  });

  for (std::size_t leg = 0; leg < legs; ++leg) {
    if (runs[leg].begin == nullptr) return false;
    const Run run =
        runs[leg].begin == so_far.end ? runs[leg] : check_run(list, so_far.end, stop_of(leg));
    so_far.end = run.end;
    so_far.count += run.count;
    if (run.end < stop_of(leg)) return false;
  }
  return true;
}

}  // namespace onnxmap::detail
