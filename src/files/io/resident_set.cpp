#include "io/resident_set.hpp"

#include <algorithm>
#include <cstdint>
#include <span>

#include "platform/mapping.hpp"

namespace onnxmap::io {

namespace {

using platform::fault_reach;

/// What even a tiny file costs.
constexpr std::size_t least_cost = 4096;
/// A reader alternates between few places: some structure, and a payload.
constexpr std::size_t recent_stretches = 4;

std::size_t into_reach(const std::byte* at) noexcept {
  return reinterpret_cast<std::uintptr_t>(at) % fault_reach();
}

}  // namespace

// With less than two page tables' worth, each touch would release the one before.
ResidentSet::ResidentSet(std::size_t budget) noexcept
    : budget_(std::max(budget, 2 * fault_reach())) {}

void ResidentSet::touch(const Region& region, Bytes part) {
  if (!region.is_mapping() || part.empty()) return;
  if (total_ > budget_) release();  // One part alone was too large.
  const Bytes whole = region.bytes();
  const auto before = static_cast<std::size_t>(part.data() - whole.data());
  const std::size_t after = whole.size() - before - part.size();
  const Stretch reach{
      &region, part.data() - std::min(before, into_reach(part.data())),
      part.data() + part.size() + std::min(after, fault_reach() - 1 - into_reach(&part.back()))};

  for (Stretch& known : std::span(stretches_).last(std::min(stretches_.size(), recent_stretches))) {
    if (known.region != &region || reach.begin < known.begin || reach.begin > known.end) continue;
    if (reach.end <= known.end) return;
    const auto growth = static_cast<std::size_t>(reach.end - known.end);
    if (total_ + growth > budget_) break;
    total_ += growth;
    known.end = reach.end;
    return;
  }
  const std::size_t cost = std::max(static_cast<std::size_t>(reach.end - reach.begin), least_cost);
  if (total_ + cost > budget_) release();
  stretches_.push_back(reach);
  total_ += cost;
}

void ResidentSet::release() noexcept {
  for (const Stretch& stretch : stretches_) stretch.region->release({stretch.begin, stretch.end});
  stretches_.clear();
  total_ = 0;
}

void ResidentPlaces::note(const Region& region, const std::byte* to) noexcept {
  const std::uintptr_t place = reinterpret_cast<std::uintptr_t>(to) / fault_reach() + 1;
  for (std::atomic<std::uintptr_t>& known : places_) {
    std::uintptr_t found = known;
    if (found == place || (found == 0 && known.compare_exchange_strong(found, place))) return;
  }
  region.release(region.bytes());
  for (std::atomic<std::uintptr_t>& known : places_) known = 0;
  places_.front() = place;
}

}  // namespace onnxmap::io
