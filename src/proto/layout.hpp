#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>

#include "onnxmap/detail/schema.hpp"
#include "onnxmap/proto/messages.hpp"

// Where each field lies in its class. Parsing, copying, writing and printing all work from this, so
// no code is generated for any of them.
namespace onnxmap::proto::detail {

using onnxmap::detail::FieldSpec;
using onnxmap::detail::WireType;

/// A `MessageField` and a list of messages, as they look without their class.
using ChildPointer = MessageLite*;
using ChildList = PointerList;
using StringList = RepeatedPtrField<std::string>;

// clang-format off
/// How a field is held. The lists are in the order of what they hold.
enum class Kind : std::uint8_t {
  int32,  int64,  uint64,  float32,  float64,  string,  message,
  int32s, int64s, uint64s, float32s, float64s, strings, messages,
  raw_data,
};
// clang-format on

struct Member {
  std::uint32_t bit() const noexcept { return 1U << position; }

  const FieldSpec* spec = nullptr;
  std::uint16_t offset = 0;
  Kind kind{};
  std::uint8_t position = 0;
};

struct Layout {
  MessageType type;
  std::size_t size;
  MessageLite* (*construct)(void* memory) noexcept;
  std::span<const Member> members;
  /// By the tag of a single value: its member's position plus one, or zero.
  std::array<std::uint8_t, 256> by_tag{};
};

using Layouts = std::array<const Layout*, onnxmap::detail::message_count>;
extern const Layouts layouts;

inline const Layout& layout_of(MessageType type) noexcept {
  return *layouts[static_cast<std::size_t>(type)];
}
inline const Layout& layout_of(const MessageLite& message) noexcept {
  return layout_of(message.message_type());
}
inline const Layout& child_layout(const Member& member) noexcept {
  return layout_of(member.spec->value.message);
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
  return *static_cast<MessageLite*>(list.items[index]);
}

}  // namespace onnxmap::proto::detail
