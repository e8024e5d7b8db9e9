#include <algorithm>
#include <compare>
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

}  // namespace

// It compares rows of coordinates and not positions, so the dense shape may be of any size.
Result<void> detail::for_each_position(const SparseTensorView& sparse, const PutValue& put) {
  ONNXMAP_TRY_SET(const IndexLayout layout, sparse.index_layout());
  const auto count = static_cast<std::uint64_t>(sparse.values().dims(0));
  if (count == 0) return {};
  ONNXMAP_TRY_SET(const Place place, place_of(sparse.indices()));

  const auto fault = [&](std::string_view reason) {
    return error_at(sparse.indices(), ErrorCode::bad_sparse_index,
                    concat("sparse tensor ", quote(sparse.values().name()), ": ", reason));
  };
  std::vector<std::uint64_t> bounds{product_of(sparse.dims()).value_or(largest_size + 1)};
  if (layout == IndexLayout::coordinates) bounds.assign(sparse.dims().begin(), sparse.dims().end());
  std::vector<std::uint64_t> row(bounds.size());
  ElementCursor indices(sparse.indices(), place);
  for (std::uint64_t value = 0, entry = 0; value < count; ++value) {
    std::uint64_t position = 0;
    std::strong_ordering order =
        value == 0 ? std::strong_ordering::greater : std::strong_ordering::equal;
    for (std::size_t axis = 0; axis < row.size(); ++axis) {
      ONNXMAP_TRY_SET(const ElementCursor::Block block, indices.block_at(entry));
      const auto index = load_element<std::uint64_t>(block.data, held_size(entry++ - block.first));
      if (index >= bounds[axis]) {
        return fault(concat("value ", value, " has index ", static_cast<std::int64_t>(index),
                            ", outside [0, ", bounds[axis], ")"));
      }
      if (std::is_eq(order)) order = index <=> row[axis];
      row[axis] = index;
      position = position * bounds[axis] + index;
    }
    if (!std::is_gt(order)) return fault(concat("the indices stop ascending at value ", value));
    ONNXMAP_TRY(put(value, position));
  }
  return {};
}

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
    return detail::for_each_position(*this, [&](std::uint64_t value, std::uint64_t position) {
      return position < count ? cursor.copy(value, 1, out, position)
                              : detail::changed_since_opening();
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
    return detail::for_each_position(*this, [&](std::uint64_t /*value*/, std::uint64_t position) {
      if (position < count) out[detail::held_size(position)] = *next++;
      return Result<void>();
    });
  });
}

}  // namespace onnxmap
