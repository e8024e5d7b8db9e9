#include "load/load_item.hpp"

#include <algorithm>
#include <utility>

#include "base/try.hpp"
#include "open/input.hpp"
#include "views/access.hpp"

namespace onnxmap::detail {

namespace {

RunPattern whole_of(const Place& place) {
  return {.length = place.layout.count, .count = place.layout.count != 0 ? 1U : 0U};
}

bool is_whole_bytes(const TensorRuns& part) {
  const auto on_a_byte = [&](std::uint64_t count) {
    return count % 8 * part.place.layout.spec->bits % 8 == 0;
  };
  return !part.place.needs_decoding && on_a_byte(part.runs.first) && on_a_byte(part.runs.length) &&
         std::ranges::all_of(part.runs.repeats, on_a_byte, &RunPattern::Repeat::stride);
}

}  // namespace

TensorRuns::TensorRuns(const TensorView& of, const Place& at, RunPattern taken)
    : tensor(of), place(at), runs(std::move(taken)), holder(&content_of(at)), address(at.offset) {
  if (!place.in_place || place.bytes.empty()) return;
  holder = &region_of(place);
  address = static_cast<std::uint64_t>(place.bytes.data() - region_of(place).bytes().data());
}

Result<LoadItem> load_item_of(const TensorView& tensor) {
  if (!tensor.exists()) return Error(ErrorCode::invalid_argument, "there is no such tensor");
  ONNXMAP_TRY_SET(const Place place, place_of(tensor));
  return LoadItem{{{tensor, place, whole_of(place)}}, place.layout.size, !place.needs_decoding};
}

Result<LoadItem> load_item_of(const Slice& slice) {
  const TensorView& tensor = Access::tensor(slice);
  ONNXMAP_TRY_SET(const Place place, place_of(tensor));
  LoadItem item{{{tensor, place, Access::pattern(slice)}}, slice.byte_size()};
  item.is_verbatim = is_whole_bytes(item.parts.front());
  return item;
}

Result<LoadItem> load_item_of(const Segments& segments) {
  LoadItem item;
  ONNXMAP_TRY_SET(item.size, segments.byte_size());
  std::uint64_t left = segments.element_count();
  for (const TensorView& chunk : segments.chunks()) {
    ONNXMAP_TRY_SET(const Place place, place_of(chunk));
    // Only a file that changed can have more now.
    if (place.layout.count > left ||
        place.layout.spec->bits != bit_width(segments.chunks()[0].data_type())) {
      return tensor_error(chunk, ErrorCode::changed, "the file changed while it was being read");
    }
    left -= place.layout.count;
    item.parts.emplace_back(chunk, place, whole_of(place));
  }
  item.is_verbatim = std::ranges::all_of(item.parts, is_whole_bytes);
  return item;
}

Result<void> ItemReader::fill(std::span<std::byte> out) {
  if (out.empty()) return {};
  out.back() = std::byte{0};  // It may end in padding.
  const std::uint64_t room =
      std::uint64_t{out.size()} * 8 / item_->parts.front().place.layout.spec->bits;
  for (std::uint64_t filled = 0; filled < room && part_ < item_->parts.size();) {
    const TensorRuns& part = item_->parts[part_];
    const RunPattern& runs = part.runs;
    if (given_of_part_ == runs.count * runs.length) {
      ++part_;
      given_of_part_ = 0;
      cursor_.reset();
      continue;
    }
    ElementCursor& cursor = cursor_ ? *cursor_ : cursor_.emplace(part.tensor, part.place);
    const std::uint64_t into_run = given_of_part_ % runs.length;
    const std::uint64_t count = std::min(runs.length - into_run, room - filled);
    ONNXMAP_TRY(
        cursor.copy(runs.start(given_of_part_ / runs.length) + into_run, count, out, filled));
    given_of_part_ += count;
    filled += count;
  }
  return {};
}

}  // namespace onnxmap::detail
