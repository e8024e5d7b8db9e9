#include "base/error_kinds.hpp"
#include "base/try.hpp"
#include "onnxmap/tensor.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "views/left_out.hpp"
#include "views/records.hpp"

// What a tensor can say and do about the file that holds it.
namespace onnxmap {

const io::Content& detail::content_of(const Place& place) noexcept {
  return place.file != nullptr ? place.file->content : input_of(*place.source).content();
}

const io::Region& detail::region_of(const Place& place) noexcept {
  return place.file != nullptr ? place.file->content.region() : input_of(*place.source).region();
}

bool detail::is_failed_read(const View& tensor, const Error& error) {
  if (!tensor.exists() || is_about_the_content(error.code())) return false;
  if (is_failed_read(input_of(tensor), error)) return true;
  const std::optional<TensorView> dense = tensor.as<TensorView>();
  return dense && place_of(*dense);
}

void detail::prefetch_place(const TensorView& tensor, const Place& place) noexcept {
  const io::Content& content = content_of(place);
  if (place.in_place || content.is_in_memory()) return region_of(place).prefetch(place.bytes);
  const Range range = place.needs_decoding ? range_of(*place.source, stretch_of(tensor))
                                           : Range{place.offset, place.layout.size};
  content.prefetch(range.offset, range.length);
}

namespace {

/// What holds the data, or for strings the whole message.
Result<detail::Place> pages_of(const TensorView& tensor) {
  if (tensor.data_type() != DataType::string) return detail::place_of(tensor);
  return detail::Place{.source = detail::Access::extent(tensor).source,
                       .bytes = detail::stretch_of(tensor)};
}

Error not_in_a_file(const TensorView& tensor) {
  const bool is_streamed =
      tensor.storage() != Storage::external && !detail::input_of(tensor).content().is_in_memory();
  return detail::tensor_error(tensor, ErrorCode::unsupported,
                              is_streamed ? "its data came through a pipe or compressed, so it "
                                            "lies in no file; repack the model first"
                                          : "its data is in memory, not a file");
}

/// Brings no data file in.
Result<FileRange> external_range(const TensorView& tensor) {
  ONNXMAP_TRY_SET(const detail::Layout layout, detail::layout_of(tensor));
  ONNXMAP_TRY_SET(const ExternalData data, detail::sized_entries(tensor, layout));
  const Result<detail::FoundFile> file =
      detail::find_data_file(detail::input_of(tensor), data.location);
  if (!file) return detail::read_error(tensor, file.error());
  ONNXMAP_TRY(detail::require_held(tensor, data, *file));
  if (file->is_in_callers_memory) return not_in_a_file(tensor);
  return FileRange{file->path, data.offset, data.length};
}

}  // namespace

Result<FileRange> TensorView::file_range() const {
  if (storage() == Storage::external) {
    return detail::unless_changed(*this, [&] { return external_range(*this); });
  }
  ONNXMAP_TRY_SET(const detail::Place place, detail::place_of(*this));
  if (place.needs_decoding) return detail::not_in_place_error(*this, place);
  const detail::Origin& origin = detail::input_of(*this).origin();
  if (!origin.is_file) return not_in_a_file(*this);
  return FileRange{origin.absolute_path, origin.file_offset + place.offset, place.layout.size};
}

Result<Owner> TensorView::owner() const {
  ONNXMAP_TRY_SET(const detail::Place place, pages_of(*this));
  // A mapped data file counts against the limit for as long as it is held.
  if (place.file != nullptr && detail::region_of(place).is_mapping()) {
    return Owner(place.file->shared_from_this());
  }
  // The copy of the structure is the source's own.
  if (place.file == nullptr && place.source->holds_only_structure()) {
    return Owner(place.source->shared_from_this());
  }
  return detail::region_of(place).owner();
}

Result<void> TensorView::prefetch() const {
  ONNXMAP_TRY_SET(const detail::Place place, pages_of(*this));
  detail::prefetch_place(*this, place);
  return {};
}

Result<void> TensorView::release() const {
  ONNXMAP_TRY_SET(const detail::Place place, pages_of(*this));
  detail::region_of(place).release(place.bytes);
  return {};
}

}  // namespace onnxmap
