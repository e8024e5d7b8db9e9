#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"
#include "tensor/place.hpp"
#include "tensor/typed_reader.hpp"

namespace onnxmap::detail {

/// Reaches a tensor's elements in `raw_data` layout, from any storage form, going only forward.
class ElementCursor {
 public:
  /// Elements [first, first + count), of which the first starts `data`.
  struct Block {
    const std::byte* data = nullptr;
    std::uint64_t first = 0;
    std::uint64_t count = 0;
  };

  ElementCursor(const TensorView& tensor, const Place& place);

  /// The block that holds an element. Valid until the next call.
  Result<Block> block_at(std::uint64_t element);
  /// Copies elements into `out`, from its element `to` on. Other bits of `out` stay as they are.
  Result<void> copy(std::uint64_t from, std::uint64_t count, std::span<std::byte> out,
                    std::uint64_t to);

 private:
  Result<void> read_block_at(std::uint64_t element);
  /// Leaves the decoder at the start of the block that holds the element, or of an earlier one.
  Result<void> skip_toward(std::uint64_t element);
  Result<void> decode_block(TypedReader& typed);

  TensorView tensor_;
  Place place_;
  Block block_;
  std::optional<TypedReader> typed_;
  std::vector<std::byte> buffer_;
  std::uint64_t decoded_ = 0;
};

}  // namespace onnxmap::detail
