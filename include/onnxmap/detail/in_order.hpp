#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "onnxmap/detail/extent.hpp"
#include "onnxmap/detail/schema.hpp"
#include "onnxmap/detail/wire.hpp"

// The fast path. Nearly every writer emits fields by rising number, so a message can be read by
// straight-line code that asks for each field in turn. Anything else stops the reader short of the
// end, and the general scan takes over.
namespace onnxmap::detail {

class InOrderReader {
 public:
  InOrderReader(const std::byte* begin, const std::byte* end) noexcept : end_(end) {
    move_to(begin);
  }

  const std::byte* position() const noexcept { return next_; }
  bool finished() const noexcept { return next_ == end_; }

  /// Consumes the next record if it has this tag and is ordinary.
  template <std::uint32_t Tag>
  [[gnu::always_inline]] bool take(Slot& value) noexcept {
    constexpr bool two_bytes = Tag >= varint_continues;
    if (lead_ != (two_bytes ? (Tag & 0x7FU) | varint_continues : Tag)) return false;
    if (two_bytes && (end_ - next_ < 3 || byte_at(next_ + 1) != Tag >> 7U)) return false;
    const std::byte* after =
        read_value<static_cast<WireType>(Tag & 7U)>(next_ + (two_bytes ? 2 : 1), end_, value);
    if (after == nullptr) [[unlikely]]
      return false;
    move_to(after);
    return true;
  }

  /// Goes back to a record that proved unusual, and takes nothing more.
  void stop_at(const std::byte* record) noexcept {
    next_ = record;
    lead_ = 0;
  }

 private:
  [[gnu::always_inline]] void move_to(const std::byte* at) noexcept {
    next_ = at;
    lead_ = end_ - at >= 2 ? byte_at(at) : 0;  // No record is shorter, and no tag is zero.
  }

  const std::byte* next_ = nullptr;
  const std::byte* end_;
  unsigned lead_ = 0;
};

template <MessageType Type, std::size_t Index>
[[gnu::always_inline]] inline Slot locate_field(InOrderReader& reader, bool& chosen) noexcept {
  constexpr FieldSpec field = spec_of(Type).fields[Index];
  const std::byte* const first = reader.position();
  Slot value{};
  if constexpr (field.is_list()) {
    if (reader.take<field.tag()>(value)) {
      std::uint64_t count = 1;
      while (reader.take<field.tag()>(value)) ++count;
      return {first, count};
    }
    if constexpr (field.wire_type() == WireType::varint) {
      if (reader.take<make_tag(field.number, WireType::delimited)>(value)) {
        return {first, 1 | irregular};
      }
    }
    return {};
  } else {
    if (!reader.take<field.tag()>(value)) return {};
    if constexpr (field.label == Label::oneof) {
      if (std::exchange(chosen, true)) [[unlikely]]
        reader.stop_at(first);
    } else if constexpr (field.value.type == FieldType::enumeration) {
      if (value.size >= field.value.enum_names.size()) [[unlikely]]
        reader.stop_at(first);
    }
    return value;
  }
}

/// Fills the slots of a small, ordinary message. On false they hold nothing of use.
template <MessageType Type, std::size_t... Index>
[[gnu::always_inline]] inline bool locate_in_order(const Extent& message, Slot* slots,
                                                   std::index_sequence<Index...>) noexcept {
  if (message.end - message.begin >= large_message || message.merged || message.depth_left < 0)
      [[unlikely]] {
    return false;
  }
  InOrderReader reader(message.begin, message.end);
  bool chosen = false;
  ((slots[Index] = locate_field<Type, Index>(reader, chosen)), ...);
  return reader.finished();
}

}  // namespace onnxmap::detail
