#include "extract/whole_tensor.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/segments.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "open/input.hpp"
#include "parameters/reading.hpp"
#include "views/errors.hpp"
#include "views/plain_values.hpp"

namespace onnxmap::extraction {

namespace {

Result<void> add_dense_form(write::Plan& plan, const SparseTensorView& sparse) {
  ONNXMAP_TRY_SET(const std::uint64_t size, sparse.dense_byte_size());
  plan.add_filled([sparse](std::span<std::byte> out) { return sparse.densify(out); }, size);
  return {};
}

Result<void> add_chunks(write::Plan& plan, const Segments& segments) {
  ONNXMAP_TRY_SET(const std::uint64_t whole_size, segments.byte_size());
  const bool share_bytes = std::ranges::any_of(segments.chunks(), [](const TensorView& chunk) {
    return chunk.segment().begin() % 8 * bit_width(chunk.data_type()) % 8 != 0;
  });
  for (const TensorView& chunk : segments.chunks()) {
    ONNXMAP_TRY_SET(const std::uint64_t size, chunk.byte_size());
    if (!share_bytes) plan.add_data({chunk, size});
    // Before memory is taken for them, a tiny file must not be believed about its huge chunks.
    ONNXMAP_TRY(share_bytes ? chunk.owner() : Owner());
  }
  if (share_bytes) {
    plan.add_filled([segments](std::span<std::byte> out) { return segments.assemble(out); },
                    whole_size);
  }
  return {};
}

}  // namespace

Result<void> require_dense_limit(std::span<const Parameter> tensors) {
  std::uint64_t total = 0;
  for (const Parameter& tensor : tensors) {
    const auto sparse = tensor.tensors.front().as<SparseTensorView>();
    if (!sparse) continue;
    const std::uint64_t most = detail::input_of(*sparse).options().limits.max_dense_bytes;
    // One that is too large by itself says so when it is read.
    const std::uint64_t size = sparse->dense_byte_size().value_or(0);
    if (size > most - total) {
      return detail::error_at(
          *sparse, ErrorCode::limit_exceeded,
          detail::concat("together, the dense forms of the sparse tensors take more than ", most,
                         " bytes; choose fewer, or raise the limit (max_dense_bytes)"));
    }
    total += size;
  }
  return {};
}

Result<void> add_elements(write::Plan& plan, const Parameter& tensor) {
  if (!detail::is_as_stored(tensor)) {
    ONNXMAP_TRY_SET(const std::uint64_t size, tensor.byte_size());
    const write::Producer pieces = [tensor](const write::Sink& sink) {
      return detail::for_each_piece(tensor, tensor.data_type, sink);
    };
    plan.add_data({View(), size, &pieces});
    return {};
  }
  if (const auto sparse = tensor.tensors.front().as<SparseTensorView>()) {
    return add_dense_form(plan, *sparse);
  }
  std::vector<TensorView> chunks;
  chunks.reserve(tensor.tensors.size());
  for (const View& part : tensor.tensors) {
    ONNXMAP_TRY_SET(const TensorView chunk, detail::tensor_of(part));
    chunks.push_back(chunk);
  }
  ONNXMAP_TRY_SET(const Segments segments, Segments::of(std::move(chunks)));
  return add_chunks(plan, segments);
}

}  // namespace onnxmap::extraction
