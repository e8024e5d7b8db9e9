#include "onnxmap/segments.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "load/load_item.hpp"
#include "tensor/place.hpp"
#include "views/errors.hpp"
#include "views/subgraphs.hpp"

namespace onnxmap {

namespace {

Error coverage_error(const TensorView& chunk, std::string_view fault, std::uint64_t begin,
                     std::uint64_t end) {
  return detail::tensor_error(
      chunk, ErrorCode::bad_segment,
      detail::concat("its segments ", fault, " at elements [", begin, ", ", end, ")"));
}

Result<void> require_same_whole(const TensorView& first, const TensorView& chunk) {
  if (chunk.data_type() == first.data_type() && std::ranges::equal(chunk.dims(), first.dims())) {
    return {};
  }
  return detail::tensor_error(
      chunk, ErrorCode::bad_segment,
      detail::concat("one chunk is of ", detail::type_text(first.data_type()), " ",
                     detail::shape_text(first.dims()), ", and another of ",
                     detail::type_text(chunk.data_type()), " ", detail::shape_text(chunk.dims())));
}

}  // namespace

Result<Segments> Segments::of(const GraphView& graph, std::string_view name) {
  std::vector<TensorView> chunks = detail::initializers_named(graph, name);
  if (!chunks.empty()) return of(std::move(chunks));
  return detail::error_at(graph, ErrorCode::unknown_name,
                          detail::concat("no initializer is named ", detail::quote(name)));
}

Result<Segments> Segments::of(std::vector<TensorView> chunks) {
  if (chunks.empty()) return Error(ErrorCode::invalid_argument, "there are no chunks");
  const auto range_of = [](const TensorView& chunk) {
    return std::pair(chunk.segment().begin(), chunk.has_segment()
                                                  ? chunk.segment().end()
                                                  : std::int64_t{detail::largest_size});
  };
  // The keys lie in the file. Should they change, a heap stays in bounds, and `std::sort` does not.
  std::ranges::make_heap(chunks, {}, range_of);
  std::ranges::sort_heap(chunks, {}, range_of);
  std::uint64_t covered = 0;
  for (const TensorView& chunk : chunks) {
    ONNXMAP_TRY_SET(const std::uint64_t count, chunk.element_count());
    ONNXMAP_TRY(require_same_whole(chunks[0], chunk));
    if (count == 0) continue;
    const auto begin = static_cast<std::uint64_t>(chunk.segment().begin());
    if (begin > covered) return coverage_error(chunk, "leave a gap", covered, begin);
    if (begin < covered) {
      return coverage_error(chunk, "overlap", begin, std::min(covered, begin + count));
    }
    covered += count;
  }
  const std::uint64_t whole = detail::product_of(chunks[0].dims()).value_or(0);
  if (covered != whole) return coverage_error(chunks.back(), "leave a gap", covered, whole);

  Segments segments;
  segments.chunks_ = std::move(chunks);
  segments.element_count_ = whole;
  return segments;
}

Result<std::uint64_t> Segments::byte_size() const {
  const TensorView& first = chunks_.front();
  ONNXMAP_TRY_SET(const detail::Layout layout, detail::layout_of(first));
  if (const auto size = detail::packed_size(element_count_, layout.spec->bits)) return *size;
  return detail::tensor_error(first, ErrorCode::bad_shape, detail::explain_bad_shape(first.dims()));
}

Result<void> Segments::assemble(std::span<std::byte> out) const {
  ONNXMAP_TRY_SET(const std::uint64_t size, byte_size());
  ONNXMAP_TRY(detail::require_buffer(chunks_[0], out.size(), size));
  ONNXMAP_TRY_SET(const detail::LoadItem item, detail::load_item_of(*this));
  return detail::ItemReader(item).fill(out);
}

Result<void> Segments::assemble(std::span<std::string_view> out) const {
  ONNXMAP_TRY(detail::require_buffer(chunks_[0], out.size(), element_count_, "strings"));
  auto next = out.begin();
  for (const TensorView& chunk : chunks_) {
    ONNXMAP_TRY_SET(const List<std::string_view> strings, chunk.strings());
    next = std::copy_n(strings.begin(), std::min(std::ssize(strings), out.end() - next), next);
  }
  return {};
}

}  // namespace onnxmap
