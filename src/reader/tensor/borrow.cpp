#include <bit>
#include <cstdint>
#include <optional>

#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/tensor.hpp"
#include "tensor/place.hpp"
#include "views/access.hpp"
#include "views/left_out.hpp"

// The calls of `TensorView` that leave the data where it lies.
namespace onnxmap {

namespace {

Error wrong_type(const TensorView& tensor, DataType wanted) {
  return detail::tensor_error(tensor, ErrorCode::type_mismatch,
                              detail::concat("it holds ", detail::type_text(tensor.data_type()),
                                             ", not ", name_of(wanted)));
}

/// Empty unless `raw_data` is in memory, and is all the elements.
Bytes whole_raw_data(const TensorView& tensor) noexcept {
  const schema::ElementSpec* spec = schema::find_element_spec(tensor.data_type());
  if (tensor.storage() != Storage::raw || tensor.has_segment() || spec == nullptr ||
      spec->bits == 0)
    return {};
  const Bytes raw = detail::Access::held_raw_data(tensor);
  const std::optional<std::uint64_t> count = detail::product_of(tensor.dims());
  return count && detail::packed_size(*count, spec->bits) == raw.size() ? raw : Bytes();
}

}  // namespace

Result<Bytes> TensorView::bytes() const {
  // The usual case, without the layers below.
  if (exists() && extent().source->payloads().is_steady()) {
    if (const Bytes raw = whole_raw_data(*this); !raw.empty()) return raw;
  }
  ONNXMAP_TRY_SET(const detail::Place place, detail::require_in_place(*this));
  return place.bytes;
}

Result<Bytes> TensorView::bytes_of_type(DataType wanted) const {
  if (data_type() != wanted) return wrong_type(*this, wanted);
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
  return detail::unless_changed(*this, [&]() -> Result<List<std::string_view>> {
    if (data_type() != DataType::string) return wrong_type(*this, DataType::string);
    ONNXMAP_TRY_SET(const std::uint64_t count, element_count());
    if (storage() == Storage::external || detail::raw_data_range(*this).length != 0) {
      return detail::misplaced_strings_error(*this);
    }
    if (detail::is_from_a_stream(*this)) return detail::streamed_error(*this);
    if (string_data_size() != count) {
      return detail::size_error(*this, "string_data", string_data_size(), count, "entries");
    }
    return string_data();
  });
}

}  // namespace onnxmap
