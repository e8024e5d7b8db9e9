#include "tensor/place.hpp"

#include <algorithm>
#include <cstddef>

#include "base/text.hpp"
#include "base/try.hpp"
#include "tensor/typed_reader.hpp"
#include "views/access.hpp"
#include "views/left_out.hpp"
#include "views/records.hpp"

namespace onnxmap::detail {

namespace {

/// Elements that lie in the model as `raw_data` has them.
Place verbatim_place(const Source& source, const Layout& layout, Bytes held) noexcept {
  Place place{.layout = layout, .source = &source, .is_steady = source.payloads().is_steady()};
  if (const std::optional<Range> range = left_out(source, held)) {
    place.offset = range->offset;
    place.in_place = false;
  } else {
    place.offset = held.data() != nullptr ? source.offset_of(held.data()) : 0;
    place.bytes = held;
  }
  return place;
}

Result<Place> typed_place(const TensorView& tensor, const Layout& layout) {
  const Source& source = *Access::extent(tensor).source;
  TypedRuns runs(tensor, *layout.spec);
  const TypedRuns::Run first = runs.next_unread();
  const bool single = runs.next_unread().size == 0;
  const std::size_t entry_size = wire::fixed_size(entry_wire_type(*layout.spec));
  if (first.size == 0 || (single && entry_size != 0)) {
    if (first.size != layout.size) return explain_typed_field(tensor, layout);
    return verbatim_place(source, layout, first.held);
  }
  const Bytes message = stretch_of(tensor);
  const Bytes rest(first.held.data(), message.data() + message.size());
  // An entry takes a byte at least, so a tiny file cannot make its reader allocate for a huge
  // shape.
  const std::uint64_t most_entries =
      first.size + (single ? 0 : range_of(source, rest.subspan(first.held.size())).length);
  if (layout.count == 0 || entries_needed(layout) > most_entries) {
    return explain_typed_field(tensor, layout);
  }
  return Place{.layout = layout,
               .source = &source,
               .bytes = single ? first.held : rest,
               .in_place = false,
               .needs_decoding = true};
}

}  // namespace

bool is_from_a_stream(const TensorView& tensor) noexcept {
  return tensor.exists() && Access::extent(tensor).source->is_streamed();
}

Error streamed_error(const TensorView& tensor) {
  return tensor_error(tensor, ErrorCode::streamed,
                      "its data was streamed in chunks, and the view does not hold it");
}

Result<Place> place_of(const TensorView& tensor) {
  return unless_changed(tensor, [&]() -> Result<Place> {
    ONNXMAP_TRY_SET(const Layout layout, layout_of(tensor));
    if (tensor.storage() == Storage::external) return external_place(tensor, layout);
    if (is_from_a_stream(tensor)) return streamed_error(tensor);
    if (tensor.storage() == Storage::typed) return typed_place(tensor, layout);

    if (const std::uint64_t size = raw_data_range(tensor).length; size != layout.size) {
      return size_error(tensor, "raw_data", size, layout.size, "bytes");
    }
    return verbatim_place(*Access::extent(tensor).source, layout, Access::held_raw_data(tensor));
  });
}

Result<Place> require_in_place(const TensorView& tensor) {
  Result<Place> place = place_of(tensor);
  if (!place || place->in_place) return place;
  return not_in_place_error(tensor, *place);
}

Error not_in_place_error(const TensorView& tensor, const Place& place) {
  const std::string cause = place.needs_decoding
                                ? concat(place.layout.spec->typed_field, " needs decoding")
                                : "file is read by ranges";
  // Callers try this first and then copy, so it is no rare failure: it skips the field path.
  return {ErrorCode::not_in_place,
          concat("tensor ", quote(tensor.name()), ": its ", cause,
                 ", so the elements can only be copied"),
          {Access::extent(tensor).source->name(), {}, tensor.offset()}};
}

Result<void> read_elements(const TensorView& tensor, const Place& place, std::uint64_t offset,
                           std::span<std::byte> out) {
  if (place.can_lend()) {
    std::copy_n(place.bytes.data() + offset, out.size(), out.data());
    return {};
  }
  const Result<void> read = place.source->payloads().read(place.file, place.offset + offset, out);
  return read ? read : read_error(tensor, read.error());
}

}  // namespace onnxmap::detail
