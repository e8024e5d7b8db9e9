#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/wire.hpp"
#include "onnxmap/message_type.hpp"

// What inline code knows of a message, and the calls that it falls back on.
namespace onnxmap {
class GraphView;
}

namespace onnxmap::detail {

class Source;

/// The start of every `Source`, which is all that inline code sees of one.
struct SourceHead {
  /// No other bytes have had it in this process, though they may have had the same address.
  std::uint64_t serial = 0;
  /// Null until a model's `graph()` is first called.
  mutable std::atomic<const GraphView*> main_graph{nullptr};
};

inline const SourceHead& head_of(const Source* source) noexcept {
  return *reinterpret_cast<const SourceHead*>(source);
}

// Inline code sizes arrays by the schema table, and the library fills them, so both must have the
// same table. This name is a digest of it, which a test keeps current. Every call that takes an
// `Extent` carries it, so a program with another table's headers does not link.
inline namespace schema_117754303 {

/// Where a message lies. An absent message has a null `begin`.
struct Extent {
  const Source* source = nullptr;
  const std::byte* begin = nullptr;
  /// Equal to `begin` if merged, which keeps every inline reader out.
  const std::byte* end = nullptr;
  /// Levels that may still nest below. Negative if the message itself is too deep.
  std::int32_t depth_left = 0;
  MessageType type{};
  /// The message occurs more than once. Its source remembers the pieces; `begin` starts the first.
  bool merged = false;

  /// For a call on a slow path. Copying member by member lets the original stay in registers.
  ONNXMAP_INLINE Extent spill() const noexcept {
    return {source, begin, end, depth_left, type, merged};
  }

  Extent child(MessageType child_type, Slot payload) const noexcept {
    return {source, payload.data, payload.data + payload.size, depth_left - 1, child_type, false};
  }
};

}  // namespace schema_117754303

// A located message has one `Slot` a field, with null `data` if the field is absent:
//
//   number    `size` holds the bits
//   string    the bytes
//   message   the first occurrence, with `irregular` set in `size` if more follow
//   list      `data` is the first record and `size` counts records, with `irregular` set if any of
//             them is a packed run
inline constexpr std::uint64_t irregular = std::uint64_t{1} << 63U;

/// From this size up, a message may be worth remembering in its source.
inline constexpr std::ptrdiff_t large_message = 1024;
/// With this many records it is, so inline code gives up on such a list.
inline constexpr std::uint64_t long_list = 128;

/// Fills the slots of any message, however it is written.
ONNXMAP_API void locate(const Extent& message, Slot* slots) noexcept;

/// The same for slots that start empty. It tries the fast path first, for code that lacks that.
ONNXMAP_API void locate_quickly(const Extent& message, Slot* slots) noexcept;

/// The child that an irregular message slot stands for.
ONNXMAP_API Extent merge_child(const Extent& parent, std::size_t field, Slot first) noexcept;

/// What a bytes field that is present and empty stands for: itself, or a payload that was left in
/// its source, which is then read and held.
ONNXMAP_API Slot fetch_payload(const Source* source, Slot empty) noexcept;

/// The place just before an element of a list. It is inside a packed run if `next < run_end`.
struct ListCursor {
  const std::byte* next = nullptr;
  const std::byte* run_end = nullptr;
};

struct ListStep {
  Slot value;
  ListCursor after;
};

/// The element that a thread last took by index, so that a loop can step on to the next.
struct LastElement {
  std::uint64_t source_serial = 0;
  const std::byte* list = nullptr;
  std::size_t index = 0;
  ListStep step{};
};

/// One for each type of element, since loops over nodes and over their numbers nest.
template <class T>
ONNXMAP_LOCAL inline constinit thread_local LastElement last_element{};

/// Reads the element at the cursor, however it is written. If it is gone, gives a default one.
ONNXMAP_API ListStep read_element(const Extent& parent, std::size_t field,
                                  ListCursor cursor) noexcept;

/// Reads element `index`, which must exist.
ONNXMAP_API ListStep element_at(const Extent& parent, std::size_t field, Slot list,
                                std::size_t index) noexcept;

/// Whether a count is likely to be asked for again, and so worth an allocation.
enum class Reuse : std::uint8_t { unlikely, likely };

/// The length of an irregular list.
ONNXMAP_API std::size_t count_elements(const Extent& parent, std::size_t field, Slot list,
                                       Reuse reuse) noexcept;

}  // namespace onnxmap::detail
