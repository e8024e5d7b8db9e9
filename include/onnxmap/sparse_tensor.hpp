#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/typed_view.hpp"
#include "onnxmap/list.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"

namespace onnxmap {

/// How a sparse tensor's `indices` place its values.
enum class IndexLayout : std::uint8_t {
  linear,       ///< Shape [count]: positions in the flattened tensor.
  coordinates,  ///< Shape [count, rank].
};

/// A tensor that stores only some elements. The rest are zero bits, or empty strings.
class SparseTensorView : public detail::TypedView<MessageType::sparse_tensor> {
 public:
  using TypedView::TypedView;

  /// Of shape [count]. It carries the name and the type.
  TensorView values() const noexcept { return get<TensorView>("values"); }
  bool has_values() const noexcept { return has("values"); }

  /// INT64, strictly ascending. `indices().elements<std::int64_t>()` reads them in place.
  TensorView indices() const noexcept { return get<TensorView>("indices"); }
  bool has_indices() const noexcept { return has("indices"); }

  /// The dense shape.
  List<std::int64_t> dims() const noexcept { return list<std::int64_t>("dims"); }
  std::int64_t dims(std::size_t i) const noexcept { return dims()[i]; }
  std::size_t dims_size() const noexcept { return dims().size(); }

  /// Checks the shapes of `values` and `indices` against each other, and reads neither.
  ONNXMAP_API Result<IndexLayout> index_layout() const;
  /// The product of `dims`. Fails if the dense form would pass `Limits::max_dense_bytes`.
  ONNXMAP_API Result<std::uint64_t> dense_element_count() const;
  /// The dense form's size in `raw_data` layout, under the same limit.
  ONNXMAP_API Result<std::uint64_t> dense_byte_size() const;

  /// Writes the dense form in `raw_data` layout. `out` must be exactly that long.
  ONNXMAP_API Result<void> densify(std::span<std::byte> out) const;
  /// The same for strings, which point into the model.
  ONNXMAP_API Result<void> densify(std::span<std::string_view> out) const;
};

}  // namespace onnxmap
