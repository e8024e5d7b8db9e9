#include <algorithm>
#include <cstdint>

#include "check/rules.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "open/input.hpp"
#include "tensor/place.hpp"

namespace onnxmap::checking {

namespace {

/// Any number of tensors can share one range of a data file, and reading it for each is quadratic.
bool may_read_again(Context& context, const detail::Place& place) {
  constexpr std::uint64_t most_passes = 16;
  return (context.index_bytes_read[&detail::content_of(place)] += place.layout.size) <=
         most_passes * detail::content_of(place).size();
}

void check_indices(Context& context, const SparseTensorView& sparse) {
  const TensorView indices = sparse.indices();
  const Result<detail::Place> place = detail::place_of(indices);
  if (!context.report.passes(place)) return;
  if (place->file != nullptr && !may_read_again(context, *place)) {
    return context.report.warning(
        FindingCode::bad_sparse_index, {indices},
        "these were not read, as too many sparse tensors share their data");
  }
  context.report.passes(detail::for_each_position(sparse, [](auto...) { return Result<void>(); }));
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
  if (context.report.passes(sparse.index_layout()) && shaped && readable)
    check_indices(context, sparse);
}

}  // namespace onnxmap::checking
