#include "overview/file_tally.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "io/location.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "views/access.hpp"
#include "views/errors.hpp"

namespace onnxmap::overview {

namespace {

std::uint64_t saturated_sum(std::uint64_t a, std::uint64_t b) {
  return a + std::min(b, std::numeric_limits<std::uint64_t>::max() - a);
}

}  // namespace

TensorTotals& TensorTotals::operator+=(const TensorTotals& more) {
  tensors += more.tensors;
  elements = saturated_sum(elements, more.elements);
  bytes = saturated_sum(bytes, more.bytes);
  return *this;
}

/// A resolver gives whole files, and a server takes a round trip for each.
bool FileTally::may_look_up(const View& user) const noexcept {
  constexpr std::size_t most_distant_files = 64;
  const detail::Source& source = *detail::Access::extent(user).source;
  return sizes_ == FileSizes::look_up && !detail::input_of(source).options().external.resolver &&
         (!detail::input_of(source).content().is_distant() ||
          by_spelling_.size() < most_distant_files);
}

std::size_t FileTally::add_file(const View& user, std::string_view location) {
  if (const auto known = by_spelling_.find(location); known != by_spelling_.end()) {
    return known->second;
  }
  FileSummary file{std::string(location)};
  std::string path = io::path_below_folder(location).value_or(file.location);
  if (may_look_up(user)) {
    const detail::Source& source = *detail::Access::extent(user).source;
    if (const auto found = detail::find_data_file(detail::input_of(source), location)) {
      file.file_bytes = found->size;
      if (!found->path.empty()) path = found->path;
    } else if (detail::is_failed_read(detail::input_of(source), found.error())) {
      file.failure = detail::error_at(
          user, found.error().code(),
          detail::concat("data file ", detail::quote(location), ": ", found.error().reason()));
    }
  }
  const auto [entry, is_new] = by_path_.try_emplace(std::move(path), files_.size());
  if (is_new) {
    files_.push_back(std::move(file));
    ranges_.emplace_back();
  }
  by_spelling_.emplace(location, entry->second);
  return entry->second;
}

void FileTally::add_data(const TensorView& tensor, const ExternalData& data,
                         std::uint64_t elements) {
  const std::size_t file = add_file(tensor, data.location);
  files_[file].totals += {1, elements, data.length};
  ranges_[file].emplace_back(data.offset, data.offset + data.length);
}

std::vector<FileSummary> FileTally::finish() && {
  for (std::size_t file = 0; file < files_.size(); ++file) {
    std::ranges::sort(ranges_[file]);
    std::uint64_t reached = 0;
    for (const auto& [begin, end] : ranges_[file]) {
      files_[file].used_bytes += std::max(end, reached) - std::max(begin, reached);
      reached = std::max(end, reached);
    }
  }
  std::ranges::sort(files_, [](const FileSummary& a, const FileSummary& b) {
    if (a.totals.bytes == b.totals.bytes) return a.location < b.location;
    return a.totals.bytes > b.totals.bytes;
  });
  return std::move(files_);
}

}  // namespace onnxmap::overview
