#include "load/load_plan.hpp"
#include "platform/direct_read.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace onnxmap::detail {

namespace {

/// Reading through a shorter gap costs less than another request.
constexpr std::uint64_t joined_gap = std::uint64_t{16} << 10U;
constexpr std::size_t staged_alignment = 64;
/// An item is cut at multiples of this, which keep both its elements and that alignment.
constexpr std::size_t staged_cut = 4 * whole_elements;

/// A shorter stretch is read with its neighbours, and copied out.
constexpr std::size_t least_to_align = std::size_t{256} << 10U;

/// How far `out` is from lying as that address does in a block of its file.
std::size_t skew_of(std::uint64_t address, const std::byte* out) noexcept {
  return static_cast<std::size_t>(address - reinterpret_cast<std::uintptr_t>(out)) %
         platform::direct_alignment;
}

/// The padding that lets a direct read of an item's bytes from `offset` on go straight into `room`.
std::size_t padding_for(const LoadItem& item, std::uint64_t offset, Bytes room) noexcept {
  const TensorRuns& first = item.parts.front();
  if (!item.is_verbatim || item.parts.size() != 1 ||
      std::min<std::uint64_t>(first.left_of_run(offset), room.size()) < least_to_align) {
    return 0;
  }
  const std::size_t skew = skew_of(first.address_of(offset), room.data());
  return skew % staged_alignment == 0 ? skew : 0;
}

/// Files go by when they were first asked for. Empty items are left out.
auto in_file_order(std::span<const LoadItem> items) {
  std::map<const void*, std::size_t> files;
  std::vector<std::tuple<std::size_t, std::uint64_t, std::size_t>> order;
  order.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i].size == 0) continue;
    const TensorRuns& first = items[i].parts.front();
    const std::size_t file = files.try_emplace(first.holder, files.size()).first->second;
    const bool has_address = items[i].is_verbatim && first.runs.count != 0;
    order.emplace_back(file, has_address ? first.address_of(0) : first.tensor.offset(), i);
  }
  std::ranges::sort(order);
  return order;
}

class Planner {
 public:
  explicit Planner(LoadPlan& plan) noexcept : plan_(plan) {}

  /// Plans an item's bytes from `offset` on, which is zero or where the last call stopped.
  void add(std::size_t item, std::uint64_t offset, std::span<std::byte> out) {
    plan_.size += out.size();
    if (!plan_.items[item].is_verbatim) {
      plan_.jobs.push_back({.batch = current_batch(),
                            .size = out.size(),
                            .item = item,
                            .decoded = out,
                            .continues = offset != 0});
      return;
    }
    if (offset == 0) {
      left_ = plan_.items[item].parts;
      done_ = 0;
    }
    while (!out.empty() && !left_.empty()) {
      const TensorRuns& from = left_.front();
      if (done_ == from.run_size() * from.runs.count) {
        left_ = left_.subspan(1);
        done_ = 0;
      } else {
        const std::size_t size = add_stretch(from, out);
        done_ += size;
        out = out.subspan(size);
      }
    }
  }

 private:
  /// Takes as many bytes as lie together in one block, and gives their number.
  std::size_t add_stretch(const TensorRuns& from, std::span<std::byte> out) {
    const std::uint64_t address = from.address_of(done_);
    const auto size =
        static_cast<std::size_t>(std::min({from.left_of_run(done_), std::uint64_t{out.size()},
                                           load_block_size - address % load_block_size}));
    const bool is_aligned =
        !plan_.batches.empty() && size >= least_to_align && skew_of(address, out.data()) == 0;
    if (is_aligned || !joins_the_last_job(from.holder, address)) {
      plan_.jobs.push_back({.batch = current_batch(), .begin = address, .is_aligned = is_aligned});
    }
    LoadPlan::Job& job = plan_.jobs.back();
    job.end = std::max(job.end, address + size);
    job.size += size;
    LoadPlan::Piece* const last = job.pieces.empty() ? nullptr : &job.pieces.back();
    if (last != nullptr && last->from == &from &&
        last->out.data() + last->out.size() == out.data()) {
      last->out = {last->out.data(), last->out.size() + size};
    } else {
      job.pieces.push_back({&from, done_, out.first(size)});
    }
    return size;
  }

  bool joins_the_last_job(const void* holder, std::uint64_t address) const noexcept {
    if (plan_.jobs.empty()) return false;
    const LoadPlan::Job& job = plan_.jobs.back();
    return !job.pieces.empty() && !job.is_aligned && job.batch == current_batch() &&
           job.pieces.back().from->holder == holder && job.begin <= address &&
           address <= job.end + joined_gap &&
           address / load_block_size == job.begin / load_block_size;
  }

  std::size_t current_batch() const noexcept {
    return std::max<std::size_t>(plan_.batches.size(), 1) - 1;
  }

  LoadPlan& plan_;
  /// What is left of the item, and how many bytes of the first of that are planned.
  std::span<const TensorRuns> left_;
  std::uint64_t done_ = 0;
};

}  // namespace

LoadPlan plan_direct(std::span<const LoadItem> items,
                     std::span<const std::span<std::byte>> destinations) {
  LoadPlan plan{items};
  Planner planner(plan);
  for (const auto& [file, address, item] : in_file_order(items)) {
    planner.add(item, 0, destinations[item]);
  }
  return plan;
}

LoadPlan plan_staged(std::span<const LoadItem> items,
                     std::span<const std::span<std::byte>> buffers) {
  LoadPlan plan{.items = items, .buffer_count = buffers.size()};
  Planner planner(plan);
  std::span<std::byte> room;
  for (const auto& [file, address, item] : in_file_order(items)) {
    for (std::uint64_t offset = 0; offset < items[item].size;) {
      const std::uint64_t left = items[item].size - offset;
      if (room.size() < std::min<std::uint64_t>(left, staged_cut)) {
        room = buffers[plan.batches.size() % buffers.size()];
        plan.batches.emplace_back();
      }
      room = room.subspan(padding_for(items[item], offset, room));
      const std::span<std::byte> out =
          room.first(left <= room.size() ? static_cast<std::size_t>(left)
                                         : room.size() / staged_cut * staged_cut);
      const std::size_t padded =
          (out.size() + staged_alignment - 1) / staged_alignment * staged_alignment;
      room = room.subspan(std::min(padded, room.size()));
      planner.add(item, offset, out);
      plan.batches.back().parts.push_back({item, offset, out});
      plan.batches.back().jobs_end = plan.jobs.size();
      offset += out.size();
    }
  }
  return plan;
}

}  // namespace onnxmap::detail
