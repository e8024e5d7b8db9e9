#include "load/weight_plan.hpp"

#include <algorithm>
#include <tuple>

#include "open/data_files.hpp"
#include "open/input.hpp"
#include "tensor/place.hpp"
#include "views/access.hpp"
#include "views/left_out.hpp"
#include "views/records.hpp"

namespace onnxmap::detail {

namespace {

/// No real file is longer, and sums of lengths that are capped so cannot wrap around.
constexpr std::uint64_t longest_stop = std::uint64_t{1} << 44U;
/// Stops that are this close are fetched as one.
constexpr std::uint64_t bridged_gap = std::uint64_t{64} << 10U;
/// From this length up, the kernel's own readahead does better than a request for the pages: it
/// reads into large folios, which are far cheaper to fill and to map.
constexpr std::uint64_t long_stretch = std::uint64_t{1} << 20U;
/// Tiny files would otherwise all be opened before the first is read.
constexpr std::size_t most_stops_ahead = 256;

}  // namespace

WeightPlan::~WeightPlan() {
  for (const io::Region* region : in_bulk_) region->end(io::Pattern::bulk);
}

void WeightPlan::add(const TensorView& tensor, std::string_view name) {
  Stop stop{tensor, name, positions_++};
  if (tensor.data_type() == DataType::string) return;

  File file{Access::extent(tensor).source, {}};
  if (tensor.storage() != Storage::external) {
    const Range range = tensor.exists() ? range_of(*file.first, stretch_of(tensor)) : Range();
    stop.offset = range.offset;
    // What an abridgement holds needs no reading.
    const bool held = tensor.exists() && file.first->holds_only_structure() &&
                      range.length == stretch_of(tensor).size();
    stop.length = held ? 0 : range.length;
  } else if (const Result<ExternalData> data = tensor.external()) {
    file.second = data->location;
    stop.offset = data->offset;
    stop.length = std::min(data->length, longest_stop);
  }
  add_stop(stop, file);
}

void WeightPlan::add_unread(const View& tensor) {
  add_stop({tensor, {}, positions_++}, {Access::extent(tensor).source, {}});
}

void WeightPlan::add_stop(Stop stop, const File& file) {
  stop.file = file_numbers_.try_emplace(file, files_.size()).first->second;
  if (stop.file == files_.size()) files_.push_back(file);
  stops_.push_back(stop);
}

void WeightPlan::sort_by_file() {
  const auto rank = [&](const Stop& stop) {
    return std::tuple(!files_[stop.file].second.empty(), stop.file, stop.offset, stop.position);
  };
  if (!std::ranges::is_sorted(stops_, {}, rank)) std::ranges::sort(stops_, {}, rank);
}

void WeightPlan::read_ahead(std::size_t stop, std::uint64_t done, std::uint64_t window) {
  for (; reader_stop_ < stop; ++reader_stop_) reader_stop_start_ += stops_[reader_stop_].length;
  if (ahead_stop_ < stop) {
    ahead_stop_ = stop;
    ahead_in_stop_ = 0;
    ahead_ = reader_stop_start_;
  }
  const std::uint64_t goal = reader_stop_start_ + done + std::min(window, longest_stop);
  if (ahead_ + window / 4 > goal) return;

  while (ahead_stop_ < stops_.size() && ahead_ < goal && ahead_stop_ - stop < most_stops_ahead) {
    const std::size_t file = stops_[ahead_stop_].file;
    const std::uint64_t begin = stops_[ahead_stop_].offset + ahead_in_stop_;
    std::uint64_t end = begin;
    while (ahead_stop_ < stops_.size() && ahead_ < goal) {
      const Stop& next = stops_[ahead_stop_];
      const std::uint64_t from = next.offset + ahead_in_stop_;
      if (next.file != file || from < end || from - end > bridged_gap) break;
      const std::uint64_t taken = std::min(next.length - ahead_in_stop_, goal - ahead_);
      end = from + taken;
      ahead_ += taken;
      ahead_in_stop_ += taken;
      if (ahead_in_stop_ == next.length) {
        ++ahead_stop_;
        ahead_in_stop_ = 0;
      }
    }
    prefetch(file, begin, end);
  }
}

void WeightPlan::prefetch(std::size_t file, std::uint64_t begin, std::uint64_t end) {
  const auto [source, location] = files_[file];
  if (begin == end) return;
  const io::Content* content = &input_of(*source).content();
  if (!location.empty()) {
    if (input_of(*source).options().external.resolver ||
        input_of(*source).options().loading == Loading::read)
      return;
    // A failure is reported when the reader gets there.
    const Result<const DataFile*> opened = data_file(input_of(*source), location);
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
