#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "proto/access.hpp"
#include "proto/layout.hpp"

// A message as its values in order, which is all that writing and printing need of it.
namespace onnxmap::proto::detail {

template <class Take>
struct ValueGiver {
  ONNXMAP_INLINE void operator()(Number auto number) const { take(member, number); }
  ONNXMAP_INLINE void operator()(const StringField& text) const {
    take(member, std::string_view(text.get()));
  }
  ONNXMAP_INLINE void operator()(const RawData& bytes) const { take(member, bytes); }
  ONNXMAP_INLINE void operator()(ChildPointer child, auto... way) const {
    prefetch_beyond(child, 2048);
    take(member, static_cast<const MessageLite&>(*child), way...);
  }
  template <class T>
  ONNXMAP_INLINE void operator()(const RepeatedField<T>& numbers) const {
    if (!numbers.empty()) take(member, numbers);
  }
  ONNXMAP_INLINE void operator()(const StringList& strings) const {
    for (const std::string& text : strings) take(member, std::string_view(text));
  }
  ONNXMAP_INLINE void operator()(const ChildList& list, auto... way) const {
    for (int i = 0, count = list.size(); i < count; ++i) (*this)(&child_at(list, i), way...);
  }

  const Member& member;
  Take& take;
};

/// Calls `take(member, value)` by rising field number, with a number, a `std::string_view`,
/// `RawData`, a message, or a whole list of numbers that is not empty.
template <class Take>
void for_each_value(const MessageLite& message, Take&& take) {
  Access::for_each_held(message, [&](const Member& member) {
    with_field(message, member, ValueGiver<Take>{member, take});
  });
}

// The same with code of its own for each numerous message. A taker goes in and out by value, so
// that it stays in registers. It also has `take_unknown(bytes)`, and may be given a child together
// with the way to give that one's values.

template <class Taker>
ONNXMAP_INLINE inline Taker give_unknown(const MessageLite& message, Taker taker) {
  if (const StringField& unknown = Access::unknown(message); unknown.exists()) [[unlikely]] {
    taker.take_unknown(unknown.get());
  }
  return taker;
}

template <class Taker>
ONNXMAP_NOINLINE Taker give_field(const MessageLite& message, const Member& member, Taker taker) {
  with_field(message, member, ValueGiver<Taker>{member, taker});
  return taker;
}

template <class Taker>
Taker give_by_table(const MessageLite& message, Taker taker) {
  Access::for_each_held(message,
                        [&](const Member& member) { taker = give_field(message, member, taker); });
  return give_unknown(message, taker);
}

template <MessageType Type>
struct GiveKnown {
  template <class Taker>
  ONNXMAP_INLINE Taker operator()(const MessageLite& message, Taker taker) const {
    give_each(message, taker, std::make_index_sequence<Placement<Type>::members.size()>());
    return give_unknown(message, taker);
  }

  template <std::size_t... Position>
  ONNXMAP_INLINE static void give_each(const MessageLite& message, auto& taker,
                                       std::index_sequence<Position...> /*all*/) {
    (give_one<Position>(message, taker), ...);
  }

  template <std::size_t Position, class Taker>
  ONNXMAP_INLINE static void give_one(const MessageLite& message, Taker& taker) {
    constexpr const Member& member = Placement<Type>::members[Position];
    if (!Access::may_hold(message, member)) return;
    const ValueGiver<Taker> give{member, taker};
    if constexpr (member.spec->rare) {
      taker = give_field(message, member, taker);
    } else if constexpr (member.kind == Kind::message) {
      give(field<ChildPointer>(message, member), GiveKnown<member.spec->value.message>());
    } else if constexpr (member.kind == Kind::messages) {
      give(field<ChildList>(message, member), GiveKnown<member.spec->value.message>());
    } else {
      with_field(message, member, give);
    }
  }
};

struct GiveAny {
  template <class Taker>
  Taker operator()(const MessageLite& message, Taker taker) const {
    static constexpr auto ways = for_each_type([]<MessageType Type>() {
      if constexpr (is_numerous(Type)) return &give_known<Type, Taker>;
      return &give_by_table<Taker>;
    });
    return ways[static_cast<std::size_t>(message.message_type())](message, taker);
  }

  template <MessageType Type, class Taker>
  static Taker give_known(const MessageLite& message, Taker taker) {
    return GiveKnown<Type>()(message, taker);
  }
};

inline std::string_view text_of(const RawData& bytes) noexcept {
  return {bytes.unaligned_data(), bytes.size()};
}

}  // namespace onnxmap::proto::detail
