#include <optional>
#include <string_view>

#include "base/decimal.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/tensor.hpp"
#include "tensor/place.hpp"
#include "tensor/shape.hpp"
#include "views/access.hpp"

namespace onnxmap {

namespace {

Result<std::uint64_t> parse_entry_number(const TensorView& tensor, std::string_view key,
                                         std::optional<std::string_view> text) {
  if (!text) return 0;
  if (const std::optional<std::uint64_t> number = detail::decimal(*text)) return *number;
  return detail::tensor_error(tensor, ErrorCode::bad_external_data,
                              detail::concat("the external ", key, " ", detail::quote(*text),
                                             " is not a plain decimal number below 2^63"));
}

Error data_file_error(const TensorView& tensor, const ExternalData& data, const Error& cause) {
  return detail::tensor_error(
      tensor, cause.code(),
      detail::concat("wanted ", data.length, " bytes at offset ", data.offset, " of data file ",
                     detail::quote(data.location), ": ", cause.reason()));
}

}  // namespace

Result<ExternalData> detail::sized_entries(const TensorView& tensor, const Layout& layout) {
  Result<ExternalData> data = tensor.external();
  if (!data || data->length == layout.size) return data;
  return size_error(tensor, "the external length", data->length, layout.size, "bytes");
}

Result<void> detail::require_held(const TensorView& tensor, const ExternalData& data,
                                  const DataFileFacts& file) {
  if (file.is_lfs_pointer) {
    return data_file_error(
        tensor, data,
        {ErrorCode::lfs_pointer, concat("found a Git LFS pointer of ", file.size,
                                        " bytes in its place; run 'git lfs pull'")});
  }
  if (data.offset + data.length <= file.size) return {};
  return data_file_error(tensor, data,
                         {ErrorCode::truncated, concat("the file has only ", file.size,
                                                       " bytes; download or copy it again")});
}

detail::ExternalEntries detail::entries_of(const TensorView& tensor) noexcept {
  ExternalEntries entries;
  for (const StringStringEntryView entry : tensor.external_data()) {
    const std::string_view key = entry.key();
    if (key == "location") entries.location = entry.value();
    if (key == "offset") entries.offset = entry.value();
    if (key == "length") entries.length = entry.value();
    if (key == "checksum") entries.checksum = entry.value();
  }
  return entries;
}

Result<ExternalData> TensorView::external() const {
  if (storage() != Storage::external) {
    return detail::tensor_error(*this, ErrorCode::invalid_argument, "its data is not external");
  }
  const detail::ExternalEntries entries = detail::entries_of(*this);
  if (entries.location.empty()) {
    return detail::tensor_error(*this, ErrorCode::bad_external_data,
                                "its data is external, but it has no location");
  }
  ONNXMAP_TRY_SET(const std::uint64_t start, parse_entry_number(*this, "offset", entries.offset));
  Result<std::uint64_t> length = parse_entry_number(*this, "length", entries.length);
  if (length && *length == 0) length = byte_size();
  if (!length) return length.error();
  return ExternalData{entries.location, start, *length, entries.checksum};
}

Result<detail::Place> detail::external_place(const TensorView& tensor, const Layout& layout) {
  ONNXMAP_TRY_SET(const ExternalData data, sized_entries(tensor, layout));
  const Source* const source = Access::extent(tensor).source;
  const Result<DataFileFacts> file = source->payloads().find(data.location);
  if (!file) return data_file_error(tensor, data, file.error());
  ONNXMAP_TRY(require_held(tensor, data, *file));

  Place place{layout, source, file->file, data.offset};
  place.is_steady = file->is_steady;
  place.in_place = file->bytes || data.length == 0;
  if (const auto all = file->bytes) place.bytes = Range{data.offset, data.length}.of(*all);
  return place;
}

Error detail::read_error(const TensorView& tensor, const Error& cause) {
  return unless_changed(tensor,
                        [&]() -> Result<void> {
                          if (tensor.storage() == Storage::external) {
                            return data_file_error(tensor, tensor.external().value_or({}), cause);
                          }
                          return tensor_error(tensor, cause.code(), cause.reason());
                        })
      .error();
}

}  // namespace onnxmap
