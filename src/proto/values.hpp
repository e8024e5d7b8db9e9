#pragma once

#include <string_view>

#include "proto/access.hpp"
#include "proto/layout.hpp"

// A message as its values in order, which is all that writing and printing need of it.
namespace onnxmap::proto::detail {

template <class Take>
struct ValueGiver {
  void operator()(Number auto number) const { take(number); }
  void operator()(const StringField& text) const { take(std::string_view(text.get())); }
  void operator()(const RawData& bytes) const { take(bytes); }
  void operator()(ChildPointer child) const {
    prefetch_beyond(child, 2048);
    take(static_cast<const MessageLite&>(*child));
  }
  template <class T>
  void operator()(const RepeatedField<T>& numbers) const {
    if (!numbers.empty()) take(numbers);
  }
  void operator()(const StringList& strings) const {
    for (const std::string& text : strings) take(std::string_view(text));
  }
  void operator()(const ChildList& list) const {
    for (int i = 0; i < list.size(); ++i) (*this)(&child_at(list, i));
  }

  Take take;
};

/// Calls `take(member, value)` by rising field number, with a number, a `std::string_view`,
/// `RawData`, a message, or a whole list of numbers that is not empty.
template <class Take>
void for_each_value(const MessageLite& message, Take take) {
  Access::for_each_held(message, [&](const Member& member) {
    const auto take_value = [&](const auto& value) { take(member, value); };
    with_field(message, member, ValueGiver<decltype(take_value)>{take_value});
  });
}

inline std::string_view text_of(const RawData& bytes) noexcept {
  return {bytes.unaligned_data(), bytes.size()};
}

}  // namespace onnxmap::proto::detail
