#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <utility>

#include "onnxmap/limits.hpp"
#include "onnxmap/proto.hpp"
#include "onnxmap/result.hpp"
#include "proto/layout.hpp"
#include "proto/lists.hpp"
#include "proto/payload.hpp"

namespace onnxmap::proto::detail {

/// How merging an input into a message ended.
struct Merged {
  std::uint64_t size = 0;  ///< Of what was taken from the input.
  std::optional<Error> error{};
  /// The error is a zero tag or the end of a group, either of which ends a coded stream's message.
  bool stops_at_end_mark = false;
};

/// The library's own way into the public classes.
struct Access {
  /// Makes an empty message in that memory, as its constructor would.
  ONNXMAP_INLINE static MessageLite* construct(void* memory, MessageType type,
                                               std::size_t size) noexcept {
    auto* const message = static_cast<MessageLite*>(std::memset(memory, 0, size));
    message->state_ = static_cast<std::uint32_t>(type) << MessageLite::type_shift;
    return message;
  }
  /// In small steps, since GCC makes a long `memset` into a string instruction that starts slowly.
  template <MessageType Type>
  ONNXMAP_INLINE static MessageLite* construct(Pool& pool) {
    constexpr std::size_t size = layout_of(Type).size;
    constexpr std::size_t step = 16;
    auto* const memory = static_cast<char*>(pool.take(size));
    if constexpr (size > 64) prefetch_beyond(memory, 2048 + 64);
    zero_in_steps<step>(memory + size % step, std::make_index_sequence<size / step>());
    return construct(memory, Type, size % step);
  }
  template <std::size_t Step, std::size_t... Index>
  ONNXMAP_INLINE static void zero_in_steps(char* memory, std::index_sequence<Index...> /*all*/) {
    (std::memset(memory + Index * Step, 0, Step), ...);
  }
  static std::uint32_t& state(MessageLite& message) noexcept { return message.state_; }
  static auto& unknown(auto& message) noexcept { return message.unknown_; }
  static void swap(MessageLite& a, MessageLite& b) noexcept { a.swap_fields(b); }

  /// A list may still be empty.
  static bool may_hold(const MessageLite& message, const Member& member) noexcept {
    return member.is_list() ? field<List>(message, member).items != nullptr
                            : message.is_marked(member.position);
  }
  /// Calls `work` with each member that may hold something, by rising number.
  template <class Work>
  ONNXMAP_INLINE static void for_each_held(const MessageLite& message, Work work) {
    const Layout& layout = layout_of(message);
    std::uint32_t held = message.state_ & ((1U << MessageLite::type_shift) - 1);
    for (std::size_t i = 0; i != layout.list_count; ++i) {
      const auto [offset, bit] = layout.lists[i];
      held |= field<List>(message, Member{.offset = offset}).items != nullptr ? bit : 0;
    }
    for (; held != 0; held &= held - 1) {
      work(layout.members[static_cast<std::size_t>(std::countr_zero(held))]);
    }
  }
  /// Whether its memory is a rival's, or no one's.
  ONNXMAP_INLINE static bool is_not_chosen(const MessageLite& message,
                                           const Member& member) noexcept {
    return member.is_choice && !message.is_marked(member.position);
  }
  ONNXMAP_INLINE static void mark(MessageLite& message, const Member& member) noexcept {
    member.is_choice ? message.choose(member.position) : message.mark(member.position);
  }

  static bool is_carved(const StringField& text) noexcept { return text.has(StringField::carved); }
  static bool borrows(const StringField& text) noexcept { return text.has(StringField::borrows); }
  static std::string* text(const StringField& text) noexcept { return text.text(); }
  /// For a field that does not exist yet.
  static void set_carved(StringField& text, std::string* carved, bool borrows = false) noexcept {
    text.tagged_ = reinterpret_cast<char*>(carved) + StringField::carved +
                   (borrows ? std::uintptr_t{StringField::borrows} : 0);
  }

  static auto& list(auto& repeated) noexcept { return repeated.list_; }

  static bool is_unused(const RawData& bytes) noexcept {
    return bytes.deferred_ == nullptr && !bytes.text_.exists();
  }
  static bool has_payload(const RawData& bytes) noexcept { return bytes.deferred_ != nullptr; }
  static StringField& text_field(RawData& bytes) noexcept { return bytes.text_; }
  /// The payload, if the value is still only that.
  static const Payload* untouched(const RawData& bytes) noexcept {
    return bytes.is_deferred() ? Payload::of(*bytes.deferred_).if_untouched() : nullptr;
  }
  /// Sets the value to the run, which stays in the owner's input if nothing has seen the old one.
  static void defer(RawData& bytes, Bytes run, const std::shared_ptr<const InputOwner>& owner);
  /// The string of the value, made empty.
  static std::string& emptied(RawData& bytes);
  static std::size_t space_used(const RawData& bytes) noexcept;
  static auto& origin(auto& tensor) noexcept { return tensor.origin_; }

  /// Fails if it is a read error that ends the stream.
  static Result<bool> is_at_end(io::CodedInputStream& in);
  static Merged merge(MessageLite& message, io::ZeroCopyInputStream& in, std::uint64_t most,
                      const Limits& limits);
  /// Merges what is left of the stream, and says how many bytes that was.
  static Result<std::uint64_t> merge(MessageLite& message, io::CodedInputStream& in);
  /// Claims that many bytes of the stream's current block. Null if it has fewer.
  static char* claim_room(io::CodedOutputStream& out, std::uint64_t size) noexcept {
    const bool fits = size <= static_cast<std::uint64_t>(out.end_ - out.at_);
    return fits ? std::exchange(out.at_, out.at_ + size) : nullptr;
  }
  static int error_number(const io::ZeroCopyInputStream& in) { return in.error_number(); }

  /// In descriptors.cpp.
  struct Descriptors;
};

}  // namespace onnxmap::proto::detail
