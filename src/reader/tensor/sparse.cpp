#include <algorithm>
#include <optional>
#include <vector>

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "tensor/element_cursor.hpp"
#include "tensor/place.hpp"
#include "views/access.hpp"
#include "views/errors.hpp"

namespace onnxmap {

namespace {

Error sparse_error(const SparseTensorView& sparse, ErrorCode code, std::string_view reason) {
  return detail::error_at(
      sparse, code,
      detail::concat("sparse tensor ", detail::quote(sparse.values().name()), ": ", reason));
}

/// Calls `put(value, position)` for each value, with its checked place in the dense form.
template <class Put>
Result<void> for_each_position(const SparseTensorView& sparse, std::uint64_t dense_count, Put put) {
  ONNXMAP_TRY_SET(const IndexLayout layout, sparse.index_layout());
  const auto count = static_cast<std::uint64_t>(sparse.values().dims(0));
  if (count == 0) return {};
  ONNXMAP_TRY_SET(const detail::Place place, detail::place_of(sparse.indices()));

  std::vector<std::uint64_t> bounds{dense_count};
  if (layout == IndexLayout::coordinates) {
    bounds.assign(sparse.dims().begin(), sparse.dims().end());
  }
  detail::ElementCursor indices(sparse.indices(), place);
  std::uint64_t entry = 0;
  std::uint64_t least = 0;
  for (std::uint64_t value = 0; value < count; ++value) {
    std::uint64_t position = 0;
    for (const std::uint64_t bound : bounds) {
      ONNXMAP_TRY_SET(const detail::ElementCursor::Block block, indices.block_at(entry));
      const auto index =
          detail::load_element<std::int64_t>(block.data, detail::held_size(entry++ - block.first));
      if (static_cast<std::uint64_t>(index) >= bound) {
        return sparse_error(
            sparse, ErrorCode::bad_sparse_index,
            detail::concat("value ", value, " has index ", index, ", outside [0, ", bound, ")"));
      }
      position = position * bound + static_cast<std::uint64_t>(index);
    }
    if (position < least || position >= dense_count) {
      return sparse_error(sparse, ErrorCode::bad_sparse_index,
                          detail::concat("the indices stop ascending at value ", value));
    }
    least = position + 1;
    ONNXMAP_TRY(put(value, position));
  }
  return {};
}

}  // namespace

Result<IndexLayout> SparseTensorView::index_layout() const {
  const TensorView stored = values();
  const TensorView places = indices();
  if (stored.has_segment() || places.has_segment()) {
    return sparse_error(*this, ErrorCode::bad_segment, "its values and indices must be whole");
  }
  const std::int64_t count = stored.dims(0);
  if (stored.dims_size() != 1 || count < 0) {
    return sparse_error(*this, ErrorCode::bad_shape,
                        detail::concat("its values have the shape ",
                                       detail::shape_text(stored.dims()), ", not [count]"));
  }
  if (count == 0 && !has_indices()) return IndexLayout::linear;
  if (places.data_type() != DataType::int64) {
    return sparse_error(*this, ErrorCode::bad_sparse_index,
                        has_indices() ? "its indices are not INT64" : "it has no indices");
  }
  if (places.dims(0) == count && places.dims_size() == 1) return IndexLayout::linear;
  if (places.dims(0) == count && places.dims_size() == 2 && places.dims(1) == std::ssize(dims())) {
    return IndexLayout::coordinates;
  }
  return sparse_error(
      *this, ErrorCode::bad_sparse_index,
      detail::concat("its indices have the shape ", detail::shape_text(places.dims()), ", not [",
                     count, "] or [", count, ", ", dims_size(), "]"));
}

Result<std::uint64_t> SparseTensorView::dense_element_count() const {
  const std::optional<std::uint64_t> count = detail::product_of(dims());
  if (!count) return sparse_error(*this, ErrorCode::bad_shape, detail::explain_bad_shape(dims()));
  const unsigned bits = bit_width(values().data_type());
  const std::optional<std::uint64_t> size =
      detail::packed_size(*count, bits != 0 ? bits : unsigned{8 * sizeof(std::string_view)});
  const std::uint64_t most = (exists() ? extent().source->limits() : Limits()).max_dense_bytes;
  if (size && *size <= most) return *count;
  return sparse_error(
      *this, ErrorCode::limit_exceeded,
      detail::concat("the dense shape ", detail::shape_text(dims()), " takes more than ", most,
                     " bytes; raise the limit (max_dense_bytes) if you trust the file"));
}

Result<std::uint64_t> SparseTensorView::dense_byte_size() const {
  ONNXMAP_TRY_SET(const detail::Layout stored, detail::layout_of(values()));
  ONNXMAP_TRY_SET(const std::uint64_t count, dense_element_count());
  return detail::packed_size(count, stored.spec->bits).value_or(0);
}

Result<void> SparseTensorView::densify(std::span<std::byte> out) const {
  return detail::unless_changed(*this, [&]() -> Result<void> {
    ONNXMAP_TRY_SET(const detail::Place place, detail::place_of(values()));
    ONNXMAP_TRY_SET(const std::uint64_t count, dense_element_count());
    const std::uint64_t size = detail::packed_size(count, place.layout.spec->bits).value_or(0);
    ONNXMAP_TRY(detail::require_buffer(values(), out.size(), size));

    std::ranges::fill(out, std::byte{0});
    detail::ElementCursor cursor(values(), place);
    return for_each_position(*this, count, [&](std::uint64_t value, std::uint64_t position) {
      return cursor.copy(value, 1, out, position);
    });
  });
}

Result<void> SparseTensorView::densify(std::span<std::string_view> out) const {
  return detail::unless_changed(*this, [&]() -> Result<void> {
    ONNXMAP_TRY_SET(const List<std::string_view> strings, values().strings());
    ONNXMAP_TRY_SET(const std::uint64_t count, dense_element_count());
    ONNXMAP_TRY(detail::require_buffer(values(), out.size(), count, "strings"));
    std::ranges::fill(out, std::string_view(""));
    auto next = strings.begin();
    return for_each_position(*this, count, [&](std::uint64_t /*value*/, std::uint64_t position) {
      out[detail::held_size(position)] = *next++;
      return Result<void>();
    });
  });
}

}  // namespace onnxmap
