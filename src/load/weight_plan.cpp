#include "load/weight_plan.hpp"

#include <algorithm>
#include <tuple>

#include "open/data_files.hpp"
#include "open/input.hpp"
#include "views/access.hpp"
#include "views/left_out.hpp"
#include "views/records.hpp"

namespace onnxmap::detail {

namespace {

/// No real file is longer, and sums of lengths that are capped so cannot wrap around.
constexpr std::uint64_t longest_entry = std::uint64_t{1} << 44U;
/// Entries that are this close are fetched as one.
constexpr std::uint64_t bridged_gap = std::uint64_t{64} << 10U;
/// From this length up, the kernel's own readahead does better than a request for the pages: it
/// reads into large folios, which are far cheaper to fill and to map.
constexpr std::uint64_t long_stretch = std::uint64_t{1} << 20U;
/// Tiny files would otherwise all be opened before the first is read.
constexpr std::size_t most_entries_ahead = 256;

}  // namespace

WeightPlan::~WeightPlan() {
  for (const io::Region* region : in_bulk_) region->end(io::Pattern::bulk);
}

void WeightPlan::add(const TensorView& tensor, std::string_view name) {
  Entry entry{tensor, name, positions_++};
  if (tensor.data_type() == DataType::string) return;

  File file{Access::extent(tensor).source, {}};
  if (tensor.storage() != Storage::external) {
    const Range range = tensor.exists() ? range_of(*file.first, stretch_of(tensor)) : Range();
    entry.offset = range.offset;
    // What is held with the structure needs no reading.
    const bool held = tensor.exists() && file.first->holds_only_structure() &&
                      range.length == stretch_of(tensor).size();
    entry.length = held ? 0 : range.length;
  } else if (const Result<ExternalData> data = tensor.external()) {
    file.second = data->location;
    entry.offset = data->offset;
    entry.length = std::min(data->length, longest_entry);
  }
  add_entry(entry, file);
}

void WeightPlan::add_unread(const View& tensor) {
  add_entry({tensor, {}, positions_++}, {Access::extent(tensor).source, {}});
}

void WeightPlan::add_entry(Entry entry, const File& file) {
  entry.file = file_numbers_.try_emplace(file, files_.size()).first->second;
  if (entry.file == files_.size()) files_.push_back(file);
  entries_.push_back(entry);
}

void WeightPlan::put_in_order(WeightOrder order) {
  const auto rank = [&](const Entry& entry) {
    return std::tuple(!files_[entry.file].second.empty(), entry.file, entry.offset, entry.position);
  };
  if (order == WeightOrder::file && !std::ranges::is_sorted(entries_, {}, rank)) {
    std::ranges::sort(entries_, {}, rank);
  }
  std::uint64_t total = 0;
  for (Entry& entry : entries_) entry.start = std::exchange(total, total + entry.length);
}

void WeightPlan::read_ahead(std::size_t entry, std::uint64_t done, std::uint64_t window) {
  if (next_ < entry) {
    next_ = entry;
    asked_ = entries_[entry].start;
  }
  const std::uint64_t goal = entries_[entry].start + done + std::min(window, longest_entry);
  if (asked_ + window / 4 > goal) return;

  const auto goes_on = [&] { return next_ < entries_.size() && asked_ < goal; };
  const auto offset = [&] { return entries_[next_].offset + (asked_ - entries_[next_].start); };
  while (goes_on() && next_ - entry < most_entries_ahead) {
    const std::size_t file = entries_[next_].file;
    const std::uint64_t begin = offset();
    std::uint64_t end = begin;
    while (goes_on() && entries_[next_].file == file && offset() >= end &&
           offset() - end <= bridged_gap) {
      const std::uint64_t entry_end = entries_[next_].start + entries_[next_].length;
      asked_ = std::min(entry_end, goal);
      end = offset();
      if (asked_ == entry_end) ++next_;
    }
    if (begin != end) prefetch(files_[file], begin, end);
  }
}

void WeightPlan::prefetch(const File& file, std::uint64_t begin, std::uint64_t end) {
  const OpenInput& input = input_of(*file.first);
  const io::Content* content = &input.content();
  if (!file.second.empty()) {
    if (input.options().external.resolver || input.options().loading == Loading::read) return;
    // A failure is reported when the reader gets there.
    const Result<const DataFile*> opened = data_file(input, file.second);
    if (!opened) return;
    content = &(*opened)->content;
  }
  if (end > content->size()) return;
  if (end - begin < long_stretch || !content->is_in_memory()) {
    content->prefetch(begin, end - begin);
  } else if (in_bulk_.insert(&content->region()).second) {
    content->region().begin(io::Pattern::bulk);
  }
}

}  // namespace onnxmap::detail
