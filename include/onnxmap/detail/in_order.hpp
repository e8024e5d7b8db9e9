#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/extent.hpp"
#include "onnxmap/detail/schema.hpp"
#include "onnxmap/detail/wire.hpp"

// The fast path. Nearly every writer emits fields by rising number, so a message can be read by
// straight-line code that asks for each field in turn. Anything else stops the reader short of the
// end, and the general scan takes over.
namespace onnxmap::detail {

/// Whether a model may hold so many that code of their own repays its size.
constexpr bool is_numerous(MessageType message) noexcept {
  using enum MessageType;
  return message == node || message == attribute || message == tensor || message == value_info ||
         message == type || message == tensor_type || message == tensor_shape ||
         message == dimension || message == string_string_entry;
}

/// Positions count up to zero at the end, so that one comparison bounds a record and the next tag.
class InOrderReader {
 public:
  InOrderReader(const std::byte* begin, const std::byte* end) noexcept
      : end_(end), next_(begin - end) {
    if (next_ <= -2) [[likely]] {
      lead_ = byte_at(begin);
    }
  }

  const std::byte* position() const noexcept { return end_ + next_; }
  bool finished() const noexcept { return next_ == 0; }

  /// False if the next record is surely of no field from `first` to `last`.
  ONNXMAP_INLINE bool may_be_among(std::uint32_t first, std::uint32_t last) const noexcept {
    return lead_ - (first << 3U) < (last + 1 - first) << 3U;  // Up to 31, that is a tag's low byte.
  }

  /// Consumes the next record if it has this tag and is ordinary.
  template <std::uint32_t Tag, bool Rare = false>
  ONNXMAP_INLINE bool take(Slot& value) noexcept {
    constexpr bool two_bytes = Tag >= varint_continues;
    constexpr auto type = static_cast<WireType>(Tag & 7U);
    constexpr unsigned lead = two_bytes ? (Tag & 0x7FU) | varint_continues : Tag;
    if constexpr (Rare) {
      if (lead_ != lead) [[likely]] {
        return false;
      }
    } else {
      if (lead_ != lead) return false;
    }
    if (two_bytes && (next_ > -3 || byte_at(end_ + next_ + 1) != Tag >> 7U)) [[unlikely]] {
      return false;
    }

    const std::ptrdiff_t body = next_ + (two_bytes ? 3 : 2);
    const unsigned first = byte_at(end_ + body - 1);
    if constexpr (type == WireType::delimited || type == WireType::varint) {
      if (first < varint_continues) [[likely]] {
        value = {end_ + body, first};
        return move_to(type == WireType::delimited ? body + first : body);
      }
    }
    const std::byte* after = read_value<type>(end_ + body - 1, end_, value);
    return after != nullptr && move_to(after - end_);
  }

  /// The same for a delimited record with a tag of one byte, and a length of up to five.
  template <std::uint32_t Tag>
  ONNXMAP_INLINE bool take_long(Slot& value) noexcept {
    if (lead_ != Tag || next_ > -long_record) return false;
    const auto [body, size] = read_long_varint(end_ + next_ + 1, end_ + next_ + 6);
    if (body == nullptr || size > static_cast<std::uint64_t>(end_ - body)) return false;
    value = {body, size};
    return move_to(body + size - end_);
  }

  /// Goes back to a record that proved unusual, and takes nothing more.
  void stop_at(const std::byte* record) noexcept {
    next_ = record - end_;
    lead_ = 0;
  }

 private:
  ONNXMAP_INLINE bool move_to(std::ptrdiff_t at) noexcept {
    if (at <= -2) [[likely]] {  // No record is shorter.
      lead_ = byte_at(end_ + at);
    } else {
      lead_ = 0;  // No tag is zero.
      if (at > 0) [[unlikely]] {
        return false;
      }
    }
    next_ = at;
    return true;
  }

  const std::byte* end_;
  std::ptrdiff_t next_;
  unsigned lead_ = 0;
};

constexpr std::size_t end_of_rare_run(std::span<const FieldSpec> fields, std::size_t at) noexcept {
  while (at < fields.size() && fields[at].rare) ++at;
  return at;
}

/// Has `fields.take<Index>(reader)` try each field from `Index` up to `End`, for as long as it
/// gives true. One test passes a whole run of rare fields.
template <MessageType Type, std::size_t Index = 0, std::size_t End = spec_of(Type).fields.size(),
          bool InRareRun = false, class Fields>
ONNXMAP_INLINE inline bool take_fields(InOrderReader& reader, Fields& fields) noexcept {
  constexpr std::span<const FieldSpec> all = spec_of(Type).fields;
  constexpr std::size_t run_end = end_of_rare_run(all, Index);
  if constexpr (Index == End) {
    return true;
  } else if constexpr (InRareRun || run_end < Index + 2) {
    return fields.template take<Index>(reader) &&
           take_fields<Type, Index + 1, End, InRareRun>(reader, fields);
  } else {
    if (reader.may_be_among(all[Index].number, all[run_end - 1].number)) [[unlikely]] {
      if (!take_fields<Type, Index, run_end, true>(reader, fields)) return false;
    }
    return take_fields<Type, run_end>(reader, fields);
  }
}

/// Sets each slot, which starts empty, if its field comes next.
template <MessageType Type>
struct SlotFiller {
  template <std::size_t Index>
  ONNXMAP_INLINE bool take(InOrderReader& reader) noexcept {
    Slot& slot = slots[Index];
    constexpr FieldSpec field = spec_of(Type).fields[Index];
    const std::byte* const first = reader.position();
    Slot value{};
    if constexpr (field.is_list()) {
      if (reader.take<field.tag(), field.rare>(value)) {
        std::uint64_t count = 1;
        while (count < long_list && reader.take<field.tag()>(value)) ++count;
        slot = {first, count};
      } else if constexpr (field.wire_type() == WireType::varint) {
        if (reader.take<make_tag(field.number, WireType::delimited), true>(value)) {
          slot = {first, 1 | irregular};
        }
      }
    } else if constexpr (field.name == "raw_data") {
      if (reader.take<field.tag()>(value) || reader.take_long<field.tag()>(value)) slot = value;
    } else if (reader.take<field.tag(), field.rare>(value)) {
      slot = value;
      if constexpr (field.label == Label::oneof) {
        if (std::exchange(chosen, true)) [[unlikely]] {
          reader.stop_at(first);
        }
      } else if constexpr (field.value.type == FieldType::enumeration) {
        constexpr std::size_t known_values = field.value.enum_names.size();
        if (value.size >= known_values) [[unlikely]] {
          reader.stop_at(first);
        }
      }
    }
    return true;
  }

  Slot* slots;
  bool chosen = false;  ///< Whether a member of the oneof has come.
};

/// Fills the slots, which start empty, of an ordinary message with no long list, and no long record
/// but `raw_data`. On false they are of no use.
template <MessageType Type>
ONNXMAP_INLINE inline bool locate_in_order(const Extent& message, Slot* slots) noexcept {
  const bool is_long = Type != MessageType::tensor && message.end - message.begin >= long_record;
  if (is_long || message.merged || message.depth_left < 0) [[unlikely]] {
    return false;
  }
  InOrderReader reader(message.begin, message.end);
  SlotFiller<Type> filler{slots};
  take_fields<Type>(reader, filler);
  return reader.finished();
}

}  // namespace onnxmap::detail
