#include "onnxmap/slice.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "load/load_item.hpp"
#include "onnxmap/load.hpp"
#include "open/input.hpp"
#include "platform/guarded_mapping.hpp"
#include "tensor/place.hpp"

namespace onnxmap {

namespace {

/// `whole` has no zero in it, so no product here can overflow.
detail::RunPattern pattern_for(const std::vector<std::int64_t>& whole,
                               const std::vector<std::int64_t>& begins,
                               const std::vector<std::int64_t>& lengths) {
  detail::RunPattern pattern{.length = 1, .count = 1};
  std::uint64_t stride = 1;
  for (std::size_t axis = whole.size(); axis-- > 0;) {
    const auto length = static_cast<std::uint64_t>(lengths[axis]);
    pattern.first += static_cast<std::uint64_t>(begins[axis]) * stride;
    if (pattern.length == stride) {  // Every later axis is whole.
      pattern.length *= length;
    } else if (length > 1) {
      pattern.repeats.push_back({length, stride});
      pattern.count *= length;
    }
    stride *= static_cast<std::uint64_t>(whole[axis]);
  }
  return pattern;
}

/// The bytes that hold any part of a run.
detail::Range range_of_run(unsigned bits, const detail::RunPattern& pattern,
                           std::uint64_t run) noexcept {
  const std::uint64_t start = pattern.start(run);
  const std::uint64_t begin = start * bits / 8;
  return {begin, ((start + pattern.length) * bits + 7) / 8 - begin};
}

template <class Advise>
void advise_runs(unsigned bits, const detail::RunPattern& pattern, Advise advise) {
  constexpr std::uint64_t smallest_page = 4096;  // A shorter gap holds no page to spare.
  detail::Range joined;
  for (std::uint64_t run = 0; run < pattern.count; ++run) {
    const detail::Range next = range_of_run(bits, pattern, run);
    if (joined.length != 0 && next.offset < joined.offset + joined.length + smallest_page) {
      joined.length = next.offset + next.length - joined.offset;
    } else {
      advise(std::exchange(joined, next));
    }
  }
  advise(joined);
}

}  // namespace

std::uint64_t detail::RunPattern::start(std::uint64_t run) const noexcept {
  std::uint64_t element = first;
  for (const Repeat& repeat : repeats) {
    element += run % repeat.times * repeat.stride;
    run /= repeat.times;
  }
  return element;
}

ByteRun ByteRuns::operator[](std::size_t index) const noexcept {
  const detail::Range range = range_of_run(bits_, pattern_, index);
  return {range.offset, range.of(whole_)};
}

Result<Slice> Slice::of(const TensorView& tensor, std::span<const AxisRange> ranges) {
  ONNXMAP_TRY(detail::layout_of(tensor));
  if (tensor.has_segment()) {
    return detail::tensor_error(tensor, ErrorCode::bad_segment,
                                "it is one chunk of a larger tensor, and cannot be sliced");
  }
  const std::vector<std::int64_t> whole(tensor.dims().begin(), tensor.dims().end());
  const auto rank = static_cast<std::int64_t>(whole.size());
  std::vector<std::int64_t> begins(whole.size());
  std::vector<bool> named(whole.size());
  Slice slice;
  slice.tensor_ = tensor;
  slice.dims_ = whole;
  for (const AxisRange& range : ranges) {
    const auto axis = static_cast<std::size_t>(range.axis < 0 ? range.axis + rank : range.axis);
    if (axis >= whole.size() || named[axis] || range.begin < 0 || range.end < range.begin ||
        range.end > whole[axis]) {
      return detail::tensor_error(
          tensor, ErrorCode::invalid_argument,
          detail::concat("cannot take [", range.begin, ", ", range.end, ") along axis ", range.axis,
                         " of the shape ", detail::shape_text(tensor.dims()),
                         axis < whole.size() && named[axis] ? ": that axis is named twice" : ""));
    }
    named[axis] = true;
    begins[axis] = range.begin;
    slice.dims_[axis] = range.end - range.begin;
  }
  if (std::ranges::find(slice.dims_, 0) == slice.dims_.end()) {
    slice.pattern_ = pattern_for(whole, begins, slice.dims_);
  }
  return slice;
}

std::uint64_t Slice::byte_size() const noexcept {
  return detail::packed_size(element_count(), bit_width(tensor_.data_type())).value_or(0);
}

Result<ByteRuns> Slice::runs() const {
  ONNXMAP_TRY_SET(const detail::Place place, detail::require_in_place(tensor_));
  const unsigned bits = place.layout.spec->bits;
  const auto on_a_byte = [&](std::uint64_t element) { return element * bits % 8 == 0; };
  const bool ends_the_tensor = pattern_.first + pattern_.length == place.layout.count;
  if (!on_a_byte(pattern_.first) || !(on_a_byte(pattern_.length) || ends_the_tensor) ||
      !std::ranges::all_of(pattern_.repeats, on_a_byte, &detail::RunPattern::Repeat::stride)) {
    return detail::tensor_error(tensor_, ErrorCode::misaligned,
                                "the slice starts or ends inside a byte, so it can only be copied");
  }
  return ByteRuns(place.bytes, bits, pattern_);
}

Result<void> Slice::copy_bytes(std::span<std::byte> out) const {
  const platform::CheckedRead reading;
  ONNXMAP_TRY_SET(const detail::LoadItem item, detail::load_item_of(*this));
  ONNXMAP_TRY(detail::require_buffer(tensor_, out.size(), item.size));
  if (item.is_verbatim && !item.parts.front().place.in_place) {
    const LoadRequest request{*this, out};  // It joins the runs into few reads.
    const bool is_distant = detail::content_of(item.parts.front().place).is_distant();
    return load({&request, 1}, {.threads = is_distant ? 0U : 1U});
  }
  return detail::ItemReader(item).fill(out);
}

Result<void> Slice::prefetch() const {
  ONNXMAP_TRY_SET(const detail::Place place, detail::place_of(tensor_));
  if (place.needs_decoding) return tensor_.prefetch();
  advise_runs(place.layout.spec->bits, pattern_, [&](detail::Range run) {
    if (place.in_place) return detail::region_of(place).prefetch(run.of(place.bytes));
    detail::content_of(place).prefetch(place.offset + run.offset, run.length);
  });
  return {};
}

Result<void> Slice::release() const {
  ONNXMAP_TRY_SET(const detail::Place place, detail::place_of(tensor_));
  if (!place.in_place) return tensor_.release();
  advise_runs(place.layout.spec->bits, pattern_,
              [&](detail::Range run) { detail::region_of(place).release(run.of(place.bytes)); });
  return {};
}

}  // namespace onnxmap
