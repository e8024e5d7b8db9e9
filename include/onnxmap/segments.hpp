#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/graph.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"

namespace onnxmap {

/// The chunks of one tensor. Each has the whole tensor's `dims`, and holds elements [begin, end) of
/// it, flattened. A tensor without a `segment` is its own only chunk.
class ONNXMAP_API Segments {
 public:
  /// From the graph's initializers of that name. Opens no data file. Fails with `unknown_name` if
  /// there is none, and with `bad_segment` on a gap, an overlap, or types or shapes that disagree.
  static Result<Segments> of(const GraphView& graph, std::string_view name);
  /// The same, from chunks in any order.
  static Result<Segments> of(std::vector<TensorView> chunks);

  /// In order, and never empty.
  const std::vector<TensorView>& chunks() const& noexcept { return chunks_; }
  std::vector<TensorView> chunks() const&& { return chunks_; }
  /// Of the whole tensor.
  std::uint64_t element_count() const noexcept { return element_count_; }
  Result<std::uint64_t> byte_size() const;

  /// Writes the whole tensor in `raw_data` layout. `out` must be exactly that long.
  Result<void> assemble(std::span<std::byte> out) const;
  /// The same for strings, which point into the model.
  Result<void> assemble(std::span<std::string_view> out) const;

 private:
  Segments() = default;

  std::vector<TensorView> chunks_;
  std::uint64_t element_count_ = 0;
};

}  // namespace onnxmap
