#include "onnxmap/load.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/try.hpp"
#include "io/resident_set.hpp"
#include "load/load_plan.hpp"
#include "open/input.hpp"
#include "platform/guarded_mapping.hpp"
#include "views/records.hpp"

namespace onnxmap {

namespace {

using detail::LoadItem;

constexpr std::size_t least_staging_buffer = 256;

/// Checking reads each tensor's header, and one touch of a mapping can bring in megabytes.
constexpr std::size_t resident_while_checking = std::size_t{16} << 20U;

/// A list that is in memory is counted now, so that one of the wrong length is refused in time.
Result<LoadItem> checked_item(const Loadable& what, io::ResidentSet& resident,
                              std::unordered_set<View>& counted) {
  ONNXMAP_TRY_SET(LoadItem item,
                  std::visit([](const auto& each) { return detail::load_item_of(each); }, what));
  for (const detail::TensorRuns& part : item.parts) {
    const TensorView& tensor = part.tensor;
    const detail::Place& place = part.place;
    const Bytes message = detail::stretch_of(tensor);
    resident.touch(detail::input_of(tensor).region(),
                   place.needs_decoding ? message : message.first(1));
    if (!place.needs_decoding || !detail::content_of(place).is_in_memory()) continue;
    if (!counted.insert(tensor).second) continue;
    ONNXMAP_TRY_SET(const std::uint64_t found, detail::count_entries(tensor, *place.layout.spec));
    if (found != entries_needed(place.layout)) return explain_typed_field(tensor, place.layout);
  }
  return item;
}

/// `loadable` gives each one's tensor, slice or segments.
template <class Each, class Projection>
Result<std::vector<LoadItem>> checked_items(std::span<const Each> all, Projection loadable) {
  std::vector<LoadItem> items;
  items.reserve(all.size());
  io::ResidentSet resident(resident_while_checking);
  std::unordered_set<View> counted;  // Many slices may be of one list.
  for (const Each& each : all) {
    ONNXMAP_TRY_SET(LoadItem item, checked_item(std::invoke(loadable, each), resident, counted));
    items.push_back(std::move(item));
  }
  return items;
}

/// The positions of two buffers that share a byte, if any do.
std::optional<std::pair<std::size_t, std::size_t>> find_overlap(
    std::span<const std::span<std::byte>> buffers) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (!buffers[i].empty()) order.push_back(i);
  }
  std::ranges::sort(order, std::less(), [&](std::size_t i) { return buffers[i].data(); });
  const auto first = std::ranges::adjacent_find(order, [&](std::size_t a, std::size_t b) {
    return std::less()(buffers[b].data(), buffers[a].data() + buffers[a].size());
  });
  if (first == order.end()) return std::nullopt;
  return std::pair(std::min(first[0], first[1]), std::max(first[0], first[1]));
}

}  // namespace

Result<void> load(std::span<const LoadRequest> requests, const LoadOptions& options) {
  const platform::CheckedRead reading;
  ONNXMAP_TRY_SET(const std::vector<LoadItem> items, checked_items(requests, &LoadRequest::what));
  std::vector<std::span<std::byte>> destinations;
  destinations.reserve(requests.size());
  for (const auto& [what, destination] : requests) {
    const LoadItem& item = items[destinations.size()];
    ONNXMAP_TRY(detail::require_buffer(item.parts.front().tensor, destination.size(), item.size));
    destinations.push_back(destination);
  }
  if (const auto both = find_overlap(destinations)) {
    return detail::tensor_error(
        items[both->second].parts.front().tensor, ErrorCode::invalid_argument,
        detail::concat("its destination overlaps that of ",
                       detail::quote(items[both->first].parts.front().tensor.name())));
  }
  return run_load(detail::plan_direct(items, destinations), options);
}

Result<void> load_staged(std::span<const Loadable> items,
                         std::span<const std::span<std::byte>> buffers, const OnStaged& on_ready,
                         const LoadOptions& options) {
  const platform::CheckedRead reading;
  const auto is_tiny = [](std::span<std::byte> each) { return each.size() < least_staging_buffer; };
  if (!on_ready || buffers.empty() || std::ranges::any_of(buffers, is_tiny) ||
      find_overlap(buffers)) {
    return Error(ErrorCode::invalid_argument,
                 detail::concat("staging needs a callback, and separate buffers of ",
                                least_staging_buffer, " bytes or more"));
  }
  ONNXMAP_TRY_SET(const std::vector<LoadItem> checked, checked_items(items, std::identity()));
  return run_load(detail::plan_staged(checked, buffers), options, on_ready);
}

}  // namespace onnxmap
