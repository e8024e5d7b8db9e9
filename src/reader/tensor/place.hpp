#pragma once

#include <optional>
#include <string_view>

#include "onnxmap/bytes.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "onnxmap/tensor.hpp"
#include "tensor/shape.hpp"
#include "views/source.hpp"

namespace onnxmap::detail {

/// Where a tensor's data lies.
struct Place {
  /// Whether `bytes` are the elements, and nothing that is done to a file can change them.
  bool can_lend() const noexcept { return in_place && is_steady; }

  Layout layout{};
  const Source* source = nullptr;
  const DataFile* file = nullptr;  ///< Null inside the model.
  std::uint64_t offset = 0;        ///< Of the elements in that file, unless they need decoding.

  /// The elements if they are in place, and the stretch of the model that encodes them if they need
  /// decoding. Empty if they are read by ranges.
  Bytes bytes{};
  bool in_place = true;
  bool needs_decoding = false;
  bool is_steady = true;
};

/// Checks the size as far as that needs no decoding, and opens the data file if there is one.
ONNXMAP_API Result<Place> place_of(const TensorView& tensor);
/// The same, but fails with `not_in_place` unless the elements are.
Result<Place> require_in_place(const TensorView& tensor);
Error not_in_place_error(const TensorView& tensor, const Place& place);
Result<Place> external_place(const TensorView& tensor, const Layout& layout);
/// Its `external()`, which must have the layout's length.
Result<ExternalData> sized_entries(const TensorView& tensor, const Layout& layout);
/// Fails unless the data file has the tensor's range.
ONNXMAP_API Result<void> require_held(const TensorView& tensor, const ExternalData& data,
                                      const DataFileFacts& file);

/// Copies some of the bytes of elements that need no decoding.
Result<void> read_elements(const TensorView& tensor, const Place& place, std::uint64_t offset,
                           std::span<std::byte> out);
/// Adds the tensor, and the file that its data is in, to the cause of a failed read.
ONNXMAP_API Error read_error(const TensorView& tensor, const Error& cause);

/// Gives each value's number, and its place in the dense form once its indices are checked.
using PutValue = std::function<Result<void>(std::uint64_t value, std::uint64_t position)>;
Result<void> for_each_position(const SparseTensorView& sparse, const PutValue& put);

/// Whether the view came from the stream reader, which keeps no payloads.
bool is_from_a_stream(const TensorView& tensor) noexcept;
Error streamed_error(const TensorView& tensor);

/// A tensor's `external_data` as it is written, which may be wrong in any way. The last of a key
/// counts.
struct ExternalEntries {
  std::string_view location{""};
  std::optional<std::string_view> offset;
  std::optional<std::string_view> length;
  std::string_view checksum{""};
};
ExternalEntries entries_of(const TensorView& tensor) noexcept;

}  // namespace onnxmap::detail
