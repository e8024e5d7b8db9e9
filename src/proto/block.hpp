#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "io/region.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/options.hpp"
#include "onnxmap/result.hpp"
#include "views/access.hpp"
#include "views/source.hpp"

// The input of one parse, and what of it the messages may keep.
namespace onnxmap::proto::detail {

/// A smaller message is read or copied: a mapping would save less than it costs.
inline constexpr std::uint64_t smallest_mapped = std::uint64_t{1} << 20U;

/// Keeps the input alive for the weights that lie in it, and keeps little of it resident, so that
/// what has been copied out of a mapping counts only once.
class InputOwner {
 public:
  /// One touch can make this much of a mapping resident.
  static constexpr std::size_t window_size = std::size_t{2} << 20U;

  explicit InputOwner(Document document);

  const Document& document() const noexcept { return document_; }
  const onnxmap::io::Region& region() const noexcept { return *region_; }

  /// A reader is about to touch that place. The pages of the last place, and any between, can go.
  void move_to(const std::byte* at) const noexcept {
    const std::uintptr_t window = reinterpret_cast<std::uintptr_t>(at) / window_size;
    if (window != window_.load(std::memory_order_relaxed)) leave_for(window);
  }
  /// A reader is done with those bytes.
  void move_past(Bytes read) const noexcept;

 private:
  void leave_for(std::uintptr_t window) const noexcept;

  Document document_;
  const onnxmap::io::Region* region_;
  mutable std::atomic<std::uintptr_t> window_{0};  ///< By its number in the address space.
};

/// Calls `take` with one piece of the bytes after another. They have no owner if they are lent.
template <class Take>
void for_each_piece(Bytes bytes, const InputOwner* owner, Take take) {
  constexpr std::size_t step = InputOwner::window_size;
  for (Bytes rest = bytes; !rest.empty();) {
    const std::size_t size =
        std::min(rest.size(), step - reinterpret_cast<std::uintptr_t>(rest.data()) % step);
    if (owner != nullptr) owner->move_to(rest.data());
    take(rest.first(size));
    rest = rest.subspan(size);
  }
  if (owner != nullptr) owner->move_past(bytes);
}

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
  const Document* document() const noexcept { return owner ? &owner->document() : nullptr; }

  Bytes bytes{};
  std::shared_ptr<const InputOwner> owner{};  ///< Null for bytes that are only lent.
  bool may_share = false;                     ///< Whether weights may stay where they are.
  std::optional<Error> error{};               ///< Why there are no bytes.
};

}  // namespace onnxmap::proto::detail
