#include "ranges/header_guesser.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <utility>

namespace onnxmap::detail {

namespace {

using Jumps = std::vector<HeaderGuesser::Jump>;

/// Several layers of any common architecture.
constexpr std::size_t remembered_jumps = 128;

struct NextJump {
  HeaderGuesser::Jump jump;
  double chance = 0;
  double strongest_vote = 0;
};

/// Each earlier jump votes for itself, the louder the longer the sizes before it match the latest
/// ones. The likeliest comes first.
std::vector<NextJump> next_jumps(std::span<const HeaderGuesser::Jump> past) {
  constexpr std::size_t longest_match = 12;
  constexpr double gain_per_match = 5;
  constexpr double votes_of_all_unmatched = 4;
  constexpr double votes_for_a_repeat = 4;
  constexpr double votes_for_a_new_size = 0.5;

  std::vector<NextJump> next;
  double total = votes_for_a_new_size;
  for (std::size_t at = 0; at < past.size(); ++at) {
    double vote = 1;
    std::size_t matched = 0;
    for (; matched < std::min(at, longest_match); ++matched, vote *= gain_per_match) {
      if (past[at - 1 - matched].payload != past[past.size() - 1 - matched].payload) break;
    }
    if (matched == 0) vote = votes_of_all_unmatched / static_cast<double>(past.size());

    auto same = std::ranges::find(next, past[at].payload,
                                  [](const NextJump& each) { return each.jump.payload; });
    if (same == next.end()) same = next.insert(same, {past[at]});
    if (vote >= same->strongest_vote) *same = {past[at], same->chance, vote};
    if (at + 1 == past.size()) vote += votes_for_a_repeat;
    same->chance += vote;
    total += vote;
  }
  for (NextJump& each : next) each.chance /= total;
  std::ranges::sort(next, std::greater(), &NextJump::chance);
  return next;
}

}  // namespace

void HeaderGuesser::note(Jump jump) {
  if (recent_.size() == remembered_jumps) recent_.erase(recent_.begin());
  recent_.push_back(jump);
  ++noted_since_asked_;
}

std::vector<HeaderGuesser::Guess> HeaderGuesser::guess(std::uint64_t from, std::uint64_t end,
                                                       std::size_t most, double least_chance) {
  const std::size_t horizon = 4 + 2 * std::exchange(noted_since_asked_, 0);
  std::vector<Guess> guesses;
  std::multimap<double, std::pair<Guess, Jumps>, std::greater<>> paths;
  if (!recent_.empty()) paths.emplace(1, std::pair(Guess{from, 0, 0, 0, 1}, recent_));
  while (!paths.empty() && guesses.size() < most) {
    const auto path = paths.extract(paths.begin());
    const auto& [place, past] = path.mapped();
    const std::vector<NextJump> next = next_jumps(past);
    if (place.jumps != 0) guesses.emplace_back(place).structure = next.front().jump.structure;
    for (const NextJump& each : next) {
      const double chance = place.chance * each.chance;
      if (chance < least_chance || place.jumps == horizon) break;
      const std::uint64_t length = each.jump.structure + each.jump.payload;
      if (length >= end - place.offset) continue;
      Jumps longer = past;
      longer.push_back(each.jump);
      const Guess further{place.offset + length, place.crossed + each.jump.structure, 0,
                          place.jumps + 1, chance};
      paths.emplace(chance, std::pair(further, std::move(longer)));
    }
  }
  return guesses;
}

}  // namespace onnxmap::detail
