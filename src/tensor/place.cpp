#include "tensor/place.hpp"

#include <bit>
#include <cstdint>

#include "base/text.hpp"
#include "tensor/typed_reader.hpp"
#include "views/access.hpp"
#include "views/records.hpp"

namespace onnxmap {

namespace detail {

namespace {

Result<Place> typed_place(const TensorView& tensor, const Layout& layout) {
  Place place{layout, &Access::extent(tensor).source->region(), nullptr, {}};
  TypedRuns runs(tensor, *layout.spec);
  const Bytes first = runs.next();
  const bool single = runs.next().empty();
  const std::size_t entry_size = wire::fixed_size(entry_wire_type(*layout.spec));
  if (first.empty() || (single && entry_size != 0)) {
    if (first.size() != layout.size) return explain_typed_field(tensor, layout);
    place.bytes = first;
    return place;
  }
  const Bytes message = stretch_of(tensor);
  place.bytes = single ? first : Bytes(first.data(), message.data() + message.size());
  place.in_place = false;
  // An entry takes a byte at least, so a tiny file cannot make its reader allocate for a huge
  // shape.
  if (layout.count == 0 || entries_needed(layout) > place.bytes.size()) {
    return explain_typed_field(tensor, layout);
  }
  return place;
}

Error wrong_type(const TensorView& tensor, DataType wanted) {
  return tensor_error(
      tensor, ErrorCode::type_mismatch,
      concat("it holds ", type_text(tensor.data_type()), ", not ", name_of(wanted)));
}

bool is_from_a_stream(const TensorView& tensor) noexcept {
  return tensor.exists() && Access::extent(tensor).source->excerpts() != nullptr;
}

Error streamed_error(const TensorView& tensor) {
  return tensor_error(tensor, ErrorCode::streamed,
                      "its data was streamed in chunks, and the view does not hold it");
}

/// What holds the data, or for strings the whole message.
Result<Place> pages_of(const TensorView& tensor) {
  if (tensor.data_type() != DataType::string) return place_of(tensor);
  return Place{{}, &Access::extent(tensor).source->region(), nullptr, stretch_of(tensor), false};
}

}  // namespace

Bytes stretch_of(const View& view) noexcept {
  const Extent& message = Access::extent(view);
  if (!message.merged) return {message.begin, message.end};
  const Bytes last = pieces_of(message).back();
  return {message.begin, last.data() + last.size()};
}

Result<Place> place_of(const TensorView& tensor) {
  const Result<Layout> layout = layout_of(tensor);
  if (!layout) return layout.error();
  if (tensor.storage() == Storage::external) return external_place(tensor, *layout);
  if (is_from_a_stream(tensor)) return streamed_error(tensor);
  if (tensor.storage() == Storage::typed) return typed_place(tensor, *layout);

  const Bytes raw = std::as_bytes(std::span(tensor.raw_data()));
  if (raw.size() != layout->size) {
    return size_error(tensor, "raw_data", raw.size(), layout->size, "bytes");
  }
  return Place{*layout, &Access::extent(tensor).source->region(), nullptr, raw};
}

Result<Place> require_in_place(const TensorView& tensor) {
  Result<Place> place = place_of(tensor);
  if (!place || place->in_place) return place;
  // Callers try this first and then copy, so it is no rare failure: it skips the field path.
  const Source& source = *Access::extent(tensor).source;
  return Error(ErrorCode::not_in_place,
               concat("tensor ", quote(tensor.name()), ": its ", place->layout.spec->typed_field,
                      " needs decoding, so the elements can only be copied"),
               {source.origin().given_path, {}, tensor.offset()});
}

}  // namespace detail

Result<Bytes> TensorView::bytes() const {
  // The usual case, without the layers below.
  const schema::ElementSpec* spec = schema::find_element_spec(data_type());
  if (storage() == Storage::raw && !raw_data().empty() && !has_segment() && spec != nullptr &&
      spec->bits != 0) {
    const std::optional<std::uint64_t> count = detail::product_of(dims());
    if (count && detail::packed_size(*count, spec->bits) == raw_data().size()) {
      return std::as_bytes(std::span(raw_data()));
    }
  }
  const Result<detail::Place> place = detail::require_in_place(*this);
  if (!place) return place.error();
  return place->bytes;
}

Result<Bytes> TensorView::bytes_of_type(DataType wanted) const {
  if (data_type() != wanted) return detail::wrong_type(*this, wanted);
  return bytes();
}

Result<Bytes> TensorView::native_bytes_of_type(DataType wanted, std::size_t alignment) const {
  Result<Bytes> data = bytes_of_type(wanted);
  if (!data) return data;
  if (data->empty()) return Bytes();
  if (std::endian::native != std::endian::little && bit_width(wanted) > 8) {
    return detail::tensor_error(*this, ErrorCode::unsupported,
                                "this machine is big-endian; use elements() or convert()");
  }
  if (reinterpret_cast<std::uintptr_t>(data->data()) % alignment != 0) {
    return detail::tensor_error(*this, ErrorCode::misaligned,
                                detail::concat("its data is not aligned to ", alignment,
                                               " bytes; use elements() or copy it"));
  }
  return data;
}

Result<List<std::string_view>> TensorView::strings() const {
  if (data_type() != DataType::string) return detail::wrong_type(*this, DataType::string);
  const Result<std::uint64_t> count = element_count();
  if (!count) return count.error();
  if (storage() == Storage::external || !raw_data().empty()) {
    return detail::tensor_error(*this, ErrorCode::type_mismatch,
                                "strings can only be in string_data, not raw_data or a data file");
  }
  if (detail::is_from_a_stream(*this)) return detail::streamed_error(*this);
  if (string_data_size() != *count) {
    return detail::size_error(*this, "string_data", string_data_size(), *count, "entries");
  }
  return string_data();
}

Result<FileRange> TensorView::file_range() const {
  const Result<detail::Place> place = detail::require_in_place(*this);
  if (!place) return place.error();
  const detail::Origin& origin = extent().source->origin();
  if (place->file != nullptr ? place->file->path.empty() : !origin.is_file) {
    return detail::tensor_error(*this, ErrorCode::unsupported, "its data is in memory, not a file");
  }
  const std::byte* const first = place->bytes.data();
  const std::uint64_t start =
      first != nullptr ? static_cast<std::uint64_t>(first - place->region->bytes().data()) : 0;
  if (place->file != nullptr) return FileRange{place->file->path, start, place->bytes.size()};
  return FileRange{origin.absolute_path, origin.file_offset + start, place->bytes.size()};
}

Result<Owner> TensorView::owner() const {
  const Result<detail::Place> place = detail::pages_of(*this);
  if (!place) return place.error();
  // A mapped data file counts against the limit for as long as it is held.
  if (place->file != nullptr && place->region->is_mapping()) {
    return Owner(place->file->shared_from_this());
  }
  return place->region->owner();
}

Result<void> TensorView::prefetch() const {
  const Result<detail::Place> place = detail::pages_of(*this);
  if (!place) return place.error();
  place->region->prefetch(place->bytes);
  return {};
}

Result<void> TensorView::release() const {
  const Result<detail::Place> place = detail::pages_of(*this);
  if (!place) return place.error();
  place->region->release(place->bytes);
  return {};
}

}  // namespace onnxmap
