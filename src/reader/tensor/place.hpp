#pragma once

#include "io/region.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"
#include "tensor/data_files.hpp"
#include "tensor/shape.hpp"

namespace onnxmap::detail {

/// Where a tensor's data lies.
struct Place {
  /// Whether `bytes` are the elements, and nothing that is done to a file can change them.
  bool can_lend() const noexcept { return in_place && region->is_steady(); }

  Layout layout{};
  const io::Content* content = nullptr;  ///< The file: the model's own, or a data file.
  const DataFile* file = nullptr;        ///< Null inside the model.
  std::uint64_t offset = 0;              ///< Of the elements in it, unless they need decoding.

  const io::Region* region = nullptr;  ///< What `bytes` lie in.
  /// The elements if they are in place, and the stretch of the model that encodes them if they need
  /// decoding. Empty if they are read by ranges.
  Bytes bytes{};
  bool in_place = true;
  bool needs_decoding = false;
};

/// Checks the size as far as that needs no decoding, and opens the data file if there is one.
ONNXMAP_API Result<Place> place_of(const TensorView& tensor);
/// The same, but fails with `not_in_place` unless the elements are.
Result<Place> require_in_place(const TensorView& tensor);
Error not_in_place_error(const TensorView& tensor, const Place& place);
Result<Place> external_place(const TensorView& tensor, const Layout& layout);
/// Fails unless the data file was found, and has the tensor's range.
ONNXMAP_API Result<void> require_held(const TensorView& tensor, const ExternalData& data,
                                      const Result<DataFileFacts>& file);
/// Brings no data file in.
Result<FileRange> external_range(const TensorView& tensor);
Error not_in_a_file(const TensorView& tensor);

/// Copies some of the bytes of elements that need no decoding.
Result<void> read_elements(const TensorView& tensor, const Place& place, std::uint64_t offset,
                           std::span<std::byte> out);
/// Adds the tensor, and the file that its data is in, to the cause of a failed read.
ONNXMAP_API Error read_error(const TensorView& tensor, const Error& cause);
/// Whether the error came of reading the tensor's data, and not of what the model or its files are.
/// No call may then go on without the data.
ONNXMAP_API bool is_failed_read(const View& tensor, const Error& error);
/// Starts reading all the data, without waiting.
void prefetch_place(const TensorView& tensor, const Place& place) noexcept;

/// Whether the view came from the stream reader, which keeps no payloads.
bool is_from_a_stream(const TensorView& tensor) noexcept;
Error streamed_error(const TensorView& tensor);

}  // namespace onnxmap::detail
