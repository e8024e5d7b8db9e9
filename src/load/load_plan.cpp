#include "load/load_plan.hpp"
#include "open/input.hpp"

#include <functional>
#include <map>
#include <tuple>

namespace onnxmap::detail {

namespace {

/// Reading through a shorter gap costs less than another request.
constexpr std::uint64_t joined_gap = std::uint64_t{16} << 10U;
constexpr std::size_t staged_alignment = 64;
/// An item is cut at multiples of this, which keep both its elements and that alignment.
constexpr std::size_t staged_cut = 4 * whole_elements;

const void* holder_of(const Place& place) noexcept {
  return place.in_place ? static_cast<const void*>(&region_of(place)) : &content_of(place);
}

/// Files go by when they were first asked for.
std::vector<std::size_t> in_file_order(std::span<const LoadItem> items) {
  std::map<const void*, std::size_t> files;
  std::vector<std::tuple<std::size_t, std::uint64_t, std::size_t>> keys;
  keys.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i].size == 0) continue;
    const Strand& first = items[i].strands.front();
    const std::size_t file = files.try_emplace(holder_of(first.place), files.size()).first->second;
    const bool has_address = items[i].is_verbatim && first.runs.count != 0;
    keys.emplace_back(file, has_address ? address_of(first, 0) : first.tensor.offset(), i);
  }
  std::ranges::sort(keys);
  std::vector<std::size_t> order;
  order.reserve(keys.size());
  for (const auto& [file, address, item] : keys) order.push_back(item);
  return order;
}

class Planner {
 public:
  /// Gives where an item's bytes from `offset` on go: all that are left, or some of them.
  using Placer = std::function<std::span<std::byte>(std::size_t item, std::uint64_t offset)>;

  explicit Planner(LoadPlan& plan) noexcept : plan_(&plan) {}

  void add_all(std::span<const LoadItem> items, const Placer& place) {
    for (const std::size_t item : in_file_order(items)) {
      strand_ = items[item].strands.data();
      done_of_strand_ = 0;
      for (std::uint64_t offset = 0; offset < items[item].size;) {
        const std::span<std::byte> out = place(item, offset);
        if (items[item].is_verbatim) {
          add_reads(out, items[item].strands.data() + items[item].strands.size());
        } else {
          start_job({.size = out.size(), .item = item, .decoded = out, .continues = offset != 0});
        }
        offset += out.size();
      }
      plan_->size += items[item].size;
    }
  }

 private:
  void add_reads(std::span<std::byte> out, const Strand* last) {
    while (!out.empty() && strand_ != last) {
      const std::uint64_t run_size = strand_->run_size();
      if (done_of_strand_ == run_size * strand_->runs.count) {
        ++strand_;
        done_of_strand_ = 0;
        continue;
      }
      const std::uint64_t address = address_of(*strand_, done_of_strand_);
      const auto size = static_cast<std::size_t>(
          std::min({run_size - done_of_strand_ % run_size, std::uint64_t{out.size()},
                    load_block_size - address % load_block_size}));
      add_stretch(address, out.first(size));
      done_of_strand_ += size;
      out = out.subspan(size);
    }
  }

  void add_stretch(std::uint64_t address, std::span<std::byte> out) {
    if (!joins_the_last_job(address))
      start_job({.begin = address, .first_piece = plan_->pieces.size()});
    LoadPlan::Job& job = plan_->jobs.back();
    job.end = std::max(job.end, address + out.size());
    job.size += out.size();
    if (job.piece_count != 0) {
      LoadPlan::Piece& last = plan_->pieces.back();
      if (last.strand == strand_ && last.out.data() + last.out.size() == out.data()) {
        last.out = {last.out.data(), last.out.size() + out.size()};
        return;
      }
    }
    plan_->pieces.push_back({strand_, done_of_strand_, out});
    ++job.piece_count;
  }

  bool joins_the_last_job(std::uint64_t address) const noexcept {
    if (plan_->jobs.empty()) return false;
    const LoadPlan::Job& job = plan_->jobs.back();
    return !job.decodes() && job.batch == current_batch() &&
           holder_of(plan_->pieces.back().strand->place) == holder_of(strand_->place) &&
           job.begin <= address && address <= job.end + joined_gap &&
           address / load_block_size == job.begin / load_block_size;
  }

  void start_job(LoadPlan::Job job) {
    job.batch = current_batch();
    plan_->jobs.push_back(job);
    if (!plan_->batches.empty()) ++plan_->batches.back().jobs;
  }

  std::size_t current_batch() const noexcept {
    return std::max<std::size_t>(plan_->batches.size(), 1) - 1;
  }

  LoadPlan* plan_;
  const Strand* strand_ = nullptr;
  std::uint64_t done_of_strand_ = 0;
};

}  // namespace

std::uint64_t address_of(const Strand& strand, std::uint64_t byte) noexcept {
  const Place& place = strand.place;
  const std::uint64_t start =
      place.in_place
          ? static_cast<std::uint64_t>(place.bytes.data() - region_of(place).bytes().data())
          : place.offset;
  return start + strand.offset_of(byte);
}

LoadPlan LoadPlan::direct(std::span<const LoadItem> items,
                          std::span<const std::span<std::byte>> destinations) {
  LoadPlan plan;
  Planner(plan).add_all(
      items, [&](std::size_t item, std::uint64_t /*offset*/) { return destinations[item]; });
  return plan;
}

LoadPlan LoadPlan::staged(std::span<const LoadItem> items,
                          std::span<const std::span<std::byte>> buffers) {
  LoadPlan plan;
  std::span<std::byte> room;
  Planner(plan).add_all(items, [&](std::size_t item, std::uint64_t offset) {
    const std::uint64_t left = items[item].size - offset;
    if (room.size() < std::min<std::uint64_t>(left, staged_cut)) {
      room = buffers[plan.batches.size() % buffers.size()];
      plan.batches.emplace_back();
    }
    const std::span<std::byte> out =
        room.first(left <= room.size() ? static_cast<std::size_t>(left)
                                       : room.size() / staged_cut * staged_cut);
    const std::size_t padded =
        (out.size() + staged_alignment - 1) / staged_alignment * staged_alignment;
    room = room.subspan(std::min(padded, room.size()));
    plan.batches.back().parts.push_back({item, offset, out});
    return out;
  });
  return plan;
}

}  // namespace onnxmap::detail
