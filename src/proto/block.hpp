#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "onnxmap/bytes.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/options.hpp"
#include "onnxmap/proto/message.hpp"
#include "onnxmap/result.hpp"
#include "views/access.hpp"
#include "views/source.hpp"

// The input of one parse, and what of it the messages may keep.
namespace onnxmap::proto::detail {

/// A smaller message is read or copied: a mapping would save less than it costs.
inline constexpr std::uint64_t smallest_mapped = std::uint64_t{1} << 20U;

/// Keeps the input alive for the weights that lie in it.
struct InputOwner {
  /// Takes bytes that have been copied out of the resident memory, so that they count once.
  void release_pages(Bytes copied) const noexcept;

  Owner memory;
  std::optional<Document> document;
};

enum class Caller : std::uint8_t {
  asks_for_a_mapping,
  /// It expects protobuf's copy, and may go on to overwrite the file.
  expects_a_copy,
};

struct Block {
  /// Opens any input as bytes. Weights stay in a file only if it is guarded.
  static Result<Block> open(const Input& input, OpenOptions options, Caller caller);

  /// Gives what `parse` does, unless the bytes change before it is done.
  template <class Parse>
  auto unless_changed(const Parse& parse) const -> decltype(parse()) {
    const Document* const opened = document();
    return opened ? onnxmap::detail::Access::source(*opened).unless_changed(parse) : parse();
  }
  /// What the bytes were opened as, or null.
  const Document* document() const noexcept;

  Bytes bytes{};
  std::shared_ptr<InputOwner> owner{};  ///< Null for bytes that are only lent.
  bool may_share = false;               ///< Whether weights may stay where they are.
  std::optional<Error> error{};         ///< Why there are no bytes.
};

/// Merges a block into a message, as far as the first damage. `depth_left` levels may nest below.
/// Throws `std::bad_alloc`, and leaves the message whole.
onnxmap::detail::Damage merge_block(MessageLite& message, Block& block, std::int32_t depth_left);

}  // namespace onnxmap::proto::detail
