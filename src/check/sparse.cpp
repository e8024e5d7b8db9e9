#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/sizes.hpp"
#include "check/rules.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "open/input.hpp"
#include "tensor/element_cursor.hpp"
#include "tensor/place.hpp"

namespace onnxmap::checking {

namespace {

/// Any number of tensors can share one range of a data file, and reading it for each is quadratic.
bool may_read_again(Context& context, const detail::Place& place) {
  constexpr std::uint64_t most_passes = 16;
  return (context.index_bytes_read[&detail::content_of(place)] += place.layout.size) <=
         most_passes * detail::content_of(place).size();
}

/// Compares rows of coordinates instead of positions, so the dense shape may be of any size.
void check_indices(Context& context, const SparseTensorView& sparse, IndexLayout layout) {
  const TensorView indices = sparse.indices();
  const Result<detail::Place> place = detail::place_of(indices);
  if (!context.report.passes(place)) return;
  if (place->file != nullptr && !may_read_again(context, *place)) {
    return context.report.warning(
        FindingCode::bad_sparse_index, {indices},
        "these were not read, as too many sparse tensors share their data");
  }

  std::vector<std::uint64_t> bounds{
      detail::product_of(sparse.dims()).value_or(detail::largest_size + 1)};
  if (layout == IndexLayout::coordinates) bounds.assign(sparse.dims().begin(), sparse.dims().end());
  std::vector<std::uint64_t> row(bounds.size());
  std::vector<std::uint64_t> previous;
  detail::ElementCursor cursor(indices, *place);
  for (std::uint64_t entry = 0; entry < place->layout.count; ++entry) {
    const Result<detail::ElementCursor::Block> block = cursor.block_at(entry);
    if (!context.report.passes(block)) return;
    const auto index =
        detail::load_element<std::int64_t>(block->data, detail::held_size(entry - block->first));
    const std::uint64_t value = entry / row.size();
    const std::size_t axis = entry % row.size();
    row[axis] = static_cast<std::uint64_t>(index);
    if (row[axis] >= bounds[axis]) {
      return context.report.error(
          FindingCode::bad_sparse_index, {indices},
          concat("value ", value, " has index ", index, ", outside [0, ", bounds[axis], ")"));
    }
    if (axis + 1 != row.size()) continue;
    // Not `<`, which libstdc++ 12 gets wrong for vectors of integers on big-endian machines.
    if (!std::ranges::lexicographical_compare(previous, row)) {
      return context.report.error(FindingCode::bad_sparse_index, {indices},
                                  concat("the indices stop ascending at value ", value));
    }
    previous = row;
  }
}

}  // namespace

void check_sparse_tensor(Context& context, const SparseTensorView& sparse) {
  const bool shaped = !sparse.dims().empty() &&
                      std::ranges::all_of(sparse.dims(), [](std::int64_t dim) { return dim > 0; });
  if (!shaped) {
    context.report.error(FindingCode::bad_shape, {sparse, "dims"},
                         concat("the dense shape ", detail::shape_text(sparse.dims()),
                                " needs at least one dimension, and each above zero"));
  }
  if (sparse.has_values()) {
    check_tensor(context, sparse.values());
  } else {
    context.report.error(FindingCode::bad_shape, {sparse, "values"},
                         "the sparse tensor has no values");
  }
  const bool readable = sparse.has_indices() && check_tensor(context, sparse.indices());
  if (!sparse.has_values()) return;
  const Result<IndexLayout> layout = sparse.index_layout();
  if (context.report.passes(layout) && shaped && readable) check_indices(context, sparse, *layout);
}

}  // namespace onnxmap::checking
