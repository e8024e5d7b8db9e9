#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "onnxmap/proto/messages.hpp"
#include "placements.hpp"
#include "proto/member.hpp"
#include "schema/match.hpp"

// Where each field lies in its class. Parsing, copying, writing and printing all work from this, so
// no code is generated for any of them.
namespace onnxmap::proto::detail {

/// A `MessageField` and a list of messages, as they look without their class.
using ChildPointer = MessageLite*;
using ChildList = PointerList;
using StringList = RepeatedPtrField<std::string>;

struct Layout {
  MessageType type;
  std::size_t size;
  std::span<const Member> members;
  std::uint32_t oneof_bits = 0;
  /// The offset and the bit of each list.
  std::array<std::pair<std::uint16_t, std::uint32_t>, 10> lists{};
  std::size_t list_count = 0;
  /// By the tag of a single value: its member's position plus one, or zero.
  std::array<std::uint8_t, 256> by_tag{};
};

template <MessageType Type>
constexpr Layout lay_out() {
  Layout layout{Type, sizeof(typename Placement<Type>::Class), Placement<Type>::members};
  for (const Member& member : layout.members) {
    layout.by_tag.at(member.spec->tag()) = static_cast<std::uint8_t>(member.position + 1);
    if (member.is_list()) layout.lists.at(layout.list_count++) = {member.offset, member.bit()};
    if (member.is_choice) layout.oneof_bits |= member.bit();
  }
  return layout;
}

/// What `make` gives for each type of message, which it takes as a template argument.
template <class Make>
constexpr auto for_each_type(Make make) {
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array { make.template operator()<static_cast<MessageType>(Index)>()... };
  }(std::make_index_sequence<onnxmap::detail::message_count>());
}

inline constexpr auto layouts = for_each_type([]<MessageType Type>() { return lay_out<Type>(); });

/// The messages that a large graph has by the million. Parsing and freeing are compiled for each.
constexpr bool is_numerous(MessageType given) noexcept {
  using enum MessageType;
  return given == node || given == attribute || given == tensor || given == value_info ||
         given == type || given == tensor_type || given == tensor_shape || given == dimension ||
         given == string_string_entry;
}

constexpr const Layout& layout_of(MessageType type) noexcept {
  return layouts[static_cast<std::size_t>(type)];
}
inline const Layout& layout_of(const MessageLite& message) noexcept {
  return layout_of(message.message_type());
}

inline const Member& member_of(MessageType type, const FieldSpec& spec) noexcept {
  return layout_of(type).members[schema::position_of(type, spec)];
}
inline const Member& member_of(MessageType type, const FieldDescriptor& described) noexcept {
  const auto number = static_cast<std::uint32_t>(described.number());
  return member_of(type, *schema::field_numbered(type, number));
}

template <class Storage>
Storage& field(MessageLite& message, const Member& member) noexcept {
  return *reinterpret_cast<Storage*>(reinterpret_cast<std::byte*>(&message) + member.offset);
}
template <class Storage>
const Storage& field(const MessageLite& message, const Member& member) noexcept {
  return field<Storage>(const_cast<MessageLite&>(message), member);
}

/// Calls `work` with the field as its own type.
template <class AnyMessage, class Work>
ONNXMAP_INLINE inline auto with_field(AnyMessage& message, const Member& member, Work work) {
  switch (member.kind) {
    case Kind::int32: return work(field<std::int32_t>(message, member));
    case Kind::int64: return work(field<std::int64_t>(message, member));
    case Kind::uint64: return work(field<std::uint64_t>(message, member));
    case Kind::float32: return work(field<float>(message, member));
    case Kind::float64: return work(field<double>(message, member));
    case Kind::string: return work(field<StringField>(message, member));
    case Kind::message: return work(field<ChildPointer>(message, member));
    case Kind::int32s: return work(field<RepeatedField<std::int32_t>>(message, member));
    case Kind::int64s: return work(field<RepeatedField<std::int64_t>>(message, member));
    case Kind::uint64s: return work(field<RepeatedField<std::uint64_t>>(message, member));
    case Kind::float32s: return work(field<RepeatedField<float>>(message, member));
    case Kind::float64s: return work(field<RepeatedField<double>>(message, member));
    case Kind::strings: return work(field<StringList>(message, member));
    case Kind::messages: return work(field<ChildList>(message, member));
    case Kind::raw_data: break;
  }
  return work(field<RawData>(message, member));
}

template <class T>
concept Number = std::is_arithmetic_v<T>;

template <Number T>
inline constexpr WireType wire_type_of = std::is_integral_v<T> ? WireType::varint
                                         : sizeof(T) == 4      ? WireType::fixed32
                                                               : WireType::fixed64;

inline MessageLite& child_at(const ChildList& list, int index) noexcept {
  return *static_cast<MessageLite*>(list.pointers()[index]);
}

}  // namespace onnxmap::proto::detail
