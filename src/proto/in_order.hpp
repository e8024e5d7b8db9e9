#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#include "base/text.hpp"
#include "platform/string_layout.hpp"
#include "proto/access.hpp"
#include "proto/lists.hpp"
#include "proto/parser.hpp"

// The parser's fast way. For each numerous message the compiler builds code from its table that
// tries each field in turn, and gives each list exactly the room that it needs. At anything else it
// leaves the rest of the message to the general way, so it knows none of protobuf's rarer rules.
namespace onnxmap::proto::detail {

using onnxmap::detail::byte_at;
using onnxmap::detail::read_tagged;
using onnxmap::detail::read_value;
using onnxmap::detail::Slot;
using onnxmap::detail::varint_continues;

inline Bytes bytes_in(Slot value) noexcept {
  return {value.data, static_cast<std::size_t>(value.size)};
}

template <Number T>
T number_in(Slot value) noexcept {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(value.size);
  } else {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    return std::bit_cast<T>(static_cast<Bits>(value.size));
  }
}

/// How many short delimited records with this tag follow one another.
ONNXMAP_INLINE inline int count_records(unsigned tag, const std::byte* at, const std::byte* end,
                                        int most) noexcept {
  int count = 0;
  for (Slot value{}; count != most; ++count) {
    at = read_tagged<WireType::delimited>(at, end, tag, value);
    if (at == nullptr) break;
  }
  return count;
}

ONNXMAP_INLINE inline std::string* Parser::carve_string(Slot value, void* memory) {
  try {
    return platform::construct_string(memory, onnxmap::detail::as_text(bytes_in(value)),
                                      readable_end_);
  } catch (const std::bad_alloc&) {
    deallocate(memory);
    throw;
  }
}

// A file without a guard can change between counting records and reading them, so each is checked
// again.

ONNXMAP_INLINE inline const std::byte* Parser::take_strings(PointerList& list, unsigned tag,
                                                            const std::byte* at,
                                                            const std::byte* end) {
  constexpr std::size_t each = sizeof(void*) + sizeof(std::string);
  const int count = count_records(tag, at, end, std::numeric_limits<int>::max() / each);
  if (count == 0) return at;
  std::string* const strings = start_strings(list, pool_, count);
  ListHead& head = list.head();
  void** const items = list.pointers();
  for (int i = 0; i != count; ++i) {
    Slot value{};
    const std::byte* const next = read_tagged<WireType::delimited>(at, end, tag, value);
    if (next == nullptr) break;
    items[i] = platform::construct_string(strings + i, onnxmap::detail::as_text(bytes_in(value)),
                                          readable_end_);
    head.size = head.held = i + 1;
    at = next;
  }
  return at;
}

template <Number T>
ONNXMAP_INLINE inline void Parser::take_numbers(NumberList& list, unsigned tag, Open& open) {
  constexpr int most = 8;
  std::array<T, most> numbers;
  int count = 0;
  for (Slot value{}; count != most; ++count) {
    const std::byte* const next = read_tagged<wire_type_of<T>>(open.at, open.end, tag, value);
    if (next == nullptr) break;
    numbers[static_cast<std::size_t>(count)] = number_in<T>(value);
    open.at = next;
  }
  start_list(list, pool_, count, static_cast<std::size_t>(count) * sizeof(T)).size = count;
  auto* const items = static_cast<T*>(list.items);
  for (std::size_t i = 0; i != most && i != static_cast<std::size_t>(count); ++i)
    items[i] = numbers[i];
}

/// PyTorch gives each node a kilobyte of metadata, and allocating the text of that would take most
/// of the time of a parse. So that text lies in its string's slab, until someone edits it.
template <std::size_t Position>
ONNXMAP_INLINE inline const std::byte* Parser::take_note_text(MessageLite& note,
                                                              const std::byte* at,
                                                              const std::byte* end) {
  constexpr Member member = Placement<MessageType::string_string_entry>::members[Position];
  constexpr unsigned tag = member.spec->tag();
  Slot value{};
  const std::byte* const next = read_tagged<WireType::delimited>(at, end, tag, value);
  if (next == nullptr) return at;
  const auto size = static_cast<std::size_t>(value.size);
  auto& text = field<StringField>(note, member);
  if (size > platform::longest_short_string && may_borrow_) {
    const auto [memory, letters] = pool_.take_with_text(sizeof(std::string), size + 1);
    std::memcpy(letters, value.data, size);
    letters[size] = '\0';
    Access::set_carved(text, platform::construct_borrower(memory, {letters, size}), true);
  } else {
    Access::set_carved(text, carve_string(value));
  }
  Access::state(note) |= member.bit();
  return next;
}

ONNXMAP_INLINE inline bool Parser::fill_note(MessageLite& note, const std::byte* at,
                                             const std::byte* end, std::int32_t depth_left) {
  if (depth_left < 0) return read_generally(note, at, end, depth_left);
  at = take_note_text<1>(note, take_note_text<0>(note, at, end), end);
  return at == end || read_generally(note, at, end, depth_left);
}

template <MessageType Child, bool AreNotes>
ONNXMAP_INLINE inline bool Parser::take_children(ChildList& list, unsigned tag, Open& open) {
  const int count = count_records(tag, open.at, open.end, 64);
  if (count == 0) return true;
  ListHead& head = start_list(list, pool_, count, static_cast<std::size_t>(count) * sizeof(void*));
  void** const items = list.pointers();
  for (int i = 0; i != count; ++i) {
    Slot value{};
    const std::byte* const next = read_tagged<WireType::delimited>(open.at, open.end, tag, value);
    if (next == nullptr) break;
    MessageLite* const child = Access::construct<Child>(pool_);
    items[i] = child;
    head.size = head.held = i + 1;
    const bool sound = AreNotes ? fill_note(*child, value.data, next, open.depth_left - 1)
                                : fill<Child>(*child, value.data, next, open.depth_left - 1);
    if (!sound) return false;
    open.at = next;
  }
  return true;
}

/// False only at damage. It stays where it is if the record is unusual.
template <MessageType Type, std::size_t Position>
ONNXMAP_INLINE inline bool Parser::take_single(Open& open) {
  constexpr Member member = Placement<Type>::members[Position];
  constexpr const FieldSpec& spec = *member.spec;
  constexpr std::ptrdiff_t tag_size = spec.tag() < varint_continues ? 1 : 2;
  std::uint32_t& state = Access::state(open.message);
  if (open.end - open.at <= tag_size || (tag_size == 2 && byte_at(open.at + 1) != 1)) return true;
  if (member.is_choice && (state & layout_of(Type).oneof_bits) != 0) return true;
  Slot value{};
  const std::byte* const next = read_value<spec.wire_type()>(open.at + tag_size, open.end, value);
  if (next == nullptr || !spec.admits(value.size)) return true;
  open.at = next;

  if constexpr (member.kind == Kind::message) {
    constexpr MessageType child_type = spec.value.message;
    MessageLite* const child = Access::construct<child_type>(pool_);
    field<ChildPointer>(open.message, member) = child;
    state |= member.bit();
    return fill<child_type>(*child, value.data, next, open.depth_left - 1);
  } else if constexpr (member.kind == Kind::raw_data) {
    store_raw_data(field<RawData>(open.message, member), value);
  } else if constexpr (member.kind == Kind::string && spec.rare) {
    store_text(field<StringField>(open.message, member), value);
  } else if constexpr (member.kind == Kind::string) {
    Access::set_carved(field<StringField>(open.message, member), carve_string(value));
  } else if constexpr (member.kind == Kind::int32) {
    field<std::int32_t>(open.message, member) = number_in<std::int32_t>(value);
  } else if constexpr (member.kind == Kind::int64) {
    field<std::int64_t>(open.message, member) = number_in<std::int64_t>(value);
  } else {
    static_assert(member.kind == Kind::float32);
    field<float>(open.message, member) = number_in<float>(value);
  }
  state |= member.bit();
  return true;
}

/// False at the message's end, and at damage, which it marks by a null `at`.
template <MessageType Type, std::size_t Position>
ONNXMAP_INLINE inline bool Parser::take_field(Open& open) {
  constexpr Member member = Placement<Type>::members[Position];
  constexpr const FieldSpec& spec = *member.spec;
  constexpr unsigned tag = spec.tag();
  if constexpr (spec.rare && (member.is_list() || member.kind == Kind::message)) {
    return true;
  } else {
    // A tag below 256 that takes two bytes is its own first byte, and then a one.
    if (byte_at(open.at) != tag) return true;
    bool sound = true;
    if constexpr (!member.is_list()) {
      sound = take_single<Type, Position>(open);
    } else if constexpr (member.kind == Kind::messages) {
      static_assert(tag < varint_continues);
      sound = take_children < spec.value.message,
      spec.name == "metadata_props" > (field<ChildList>(open.message, member), tag, open);
    } else if constexpr (member.kind == Kind::strings) {
      open.at = take_strings(field<PointerList>(open.message, member), tag, open.at, open.end);
    } else {
      static_assert(member.kind == Kind::int64s);
      take_numbers<std::int64_t>(field<NumberList>(open.message, member), tag, open);
    }
    if (!sound) open.at = nullptr;
    return sound && open.at != open.end;
  }
}

template <MessageType Type>
ONNXMAP_INLINE inline bool Parser::fill(MessageLite& message, const std::byte* at,
                                        const std::byte* end, std::int32_t depth_left) {
  if (depth_left < 0 || at == end) [[unlikely]] {
    return read_generally(message, at, end, depth_left);
  }
  Open open{message, at, end, depth_left};
  take_fields<Type>(open, std::make_index_sequence<Placement<Type>::members.size()>());
  if (open.at != end) [[unlikely]] {
    return open.at != nullptr && read_generally(message, open.at, end, depth_left);
  }
  if constexpr (Type == MessageType::tensor) note_origin(static_cast<TensorProto&>(message));
  return true;
}

template <MessageType Type>
bool Parser::add_numerous(ChildList& list, unsigned tag, Slot value, Open& open) {
  while (true) {
    onnxmap::detail::prefetch_beyond(value, Type == MessageType::tensor);
    list.make_room();
    MessageLite* const child = Access::construct<Type>(pool_);
    list.push(child);
    if (!fill<Type>(*child, value.data, open.at, open.depth_left - 1)) return false;
    const std::byte* const next = read_tagged<WireType::delimited>(open.at, open.end, tag, value);
    if (next == nullptr) return true;
    open.at = next;
    reach(value.data);
  }
}

}  // namespace onnxmap::proto::detail
