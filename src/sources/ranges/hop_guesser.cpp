#include "ranges/hop_guesser.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <utility>

namespace onnxmap::detail {

namespace {

using Hops = std::vector<HopGuesser::Hop>;

/// Several layers of any common architecture.
constexpr std::size_t remembered_hops = 128;

struct NextHop {
  HopGuesser::Hop hop;
  double chance = 0;
  double strongest_vote = 0;
};

/// Each earlier hop votes for itself, the louder the longer the sizes before it match the latest
/// ones. The likeliest comes first.
std::vector<NextHop> next_hops(std::span<const HopGuesser::Hop> past) {
  constexpr std::size_t longest_match = 12;
  constexpr double gain_per_match = 5;
  constexpr double votes_of_all_unmatched = 4;
  constexpr double votes_for_a_repeat = 4;
  constexpr double votes_for_a_new_size = 0.5;

  std::vector<NextHop> next;
  double total = votes_for_a_new_size;
  for (std::size_t at = 0; at < past.size(); ++at) {
    double vote = 1;
    std::size_t matched = 0;
    for (; matched < std::min(at, longest_match); ++matched, vote *= gain_per_match) {
      if (past[at - 1 - matched].payload != past[past.size() - 1 - matched].payload) break;
    }
    if (matched == 0) vote = votes_of_all_unmatched / static_cast<double>(past.size());

    auto same = std::ranges::find(next, past[at].payload,
                                  [](const NextHop& each) { return each.hop.payload; });
    if (same == next.end()) same = next.insert(same, {past[at]});
    if (vote >= same->strongest_vote) *same = {past[at], same->chance, vote};
    if (at + 1 == past.size()) vote += votes_for_a_repeat;
    same->chance += vote;
    total += vote;
  }
  for (NextHop& each : next) each.chance /= total;
  std::ranges::sort(next, std::greater(), &NextHop::chance);
  return next;
}

}  // namespace

void HopGuesser::note(Hop hop) {
  if (recent_.size() == remembered_hops) recent_.erase(recent_.begin());
  recent_.push_back(hop);
  ++noted_since_asked_;
}

std::vector<HopGuesser::Guess> HopGuesser::guess(std::uint64_t from, std::uint64_t end,
                                                 std::size_t most, double least_chance) {
  const std::size_t horizon = 4 + 2 * std::exchange(noted_since_asked_, 0);
  std::vector<Guess> guesses;
  std::multimap<double, std::pair<Guess, Hops>, std::greater<>> paths;
  if (!recent_.empty()) paths.emplace(1, std::pair(Guess{from, 0, 0, 0, 1}, recent_));
  while (!paths.empty() && guesses.size() < most) {
    const auto path = paths.extract(paths.begin());
    const auto& [place, past] = path.mapped();
    const std::vector<NextHop> next = next_hops(past);
    if (place.hops != 0) guesses.emplace_back(place).structure = next.front().hop.structure;
    for (const NextHop& each : next) {
      const double chance = place.chance * each.chance;
      if (chance < least_chance || place.hops == horizon) break;
      const std::uint64_t length = each.hop.structure + each.hop.payload;
      if (length >= end - place.offset) continue;
      Hops longer = past;
      longer.push_back(each.hop);
      const Guess further{place.offset + length, place.crossed + each.hop.structure, 0,
                          place.hops + 1, chance};
      paths.emplace(chance, std::pair(further, std::move(longer)));
    }
  }
  return guesses;
}

}  // namespace onnxmap::detail
