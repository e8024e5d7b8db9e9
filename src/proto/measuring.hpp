#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include "proto/values.hpp"
#include "wire/encode.hpp"

// How many bytes a message serializes to.
namespace onnxmap::proto::detail {

/// A length below this takes one byte, which a writer can fill in afterwards.
inline constexpr std::uint64_t least_long_length = onnxmap::detail::varint_continues;

inline bool is_packed(const Member& member) noexcept { return member.spec->label == Label::packed; }

/// A negative `int32_t` takes ten bytes, as in protobuf.
template <Number T>
ONNXMAP_INLINE inline std::uint64_t size_of_number(T number) noexcept {
  if constexpr (std::is_integral_v<T>) {
    const auto bits = static_cast<std::uint64_t>(number);
    return bits < onnxmap::detail::varint_continues ? 1 : wire::varint_size(bits);
  }
  return sizeof number;
}

ONNXMAP_INLINE inline std::uint64_t delimited_size(const Member& member,
                                                   std::uint64_t length) noexcept {
  return size_of_number(member.tag) + size_of_number(length) + length;
}

/// Of the long children and packed runs, each known by its address, in the order of writing. They
/// are held apart from the message, so that threads can write one message at once.
class LongLengths {
 public:
  std::size_t size() const noexcept { return all_.size(); }

  /// A child's length is known only after those inside it, but is written before them.
  ONNXMAP_NOINLINE void insert(std::size_t place, const void* value, std::uint64_t length) {
    constexpr std::size_t enough_for_a_node = 16;
    all_.reserve(enough_for_a_node);
    all_.insert(all_.begin() + static_cast<std::ptrdiff_t>(place), {value, length});
  }

  /// Zero if the value is short.
  ONNXMAP_INLINE std::uint64_t take(const void* value) noexcept {
    return next_ != all_.size() && all_[next_].value == value ? all_[next_++].length : 0;
  }

 private:
  struct Entry {
    const void* value;
    std::uint64_t length;
  };

  std::vector<Entry> all_;
  std::size_t next_ = 0;
};

class Measurer {
 public:
  /// It notes no length if that is null.
  static std::uint64_t measure(const MessageLite& message, LongLengths* lengths) {
    return GiveAny()(message, Measurer(lengths)).size_;
  }

  ONNXMAP_INLINE void operator()(const Member& member, Number auto number) noexcept {
    size_ += size_of_number(member.tag) + size_of_number(number);
  }
  ONNXMAP_INLINE void operator()(const Member& member, std::string_view text) noexcept {
    size_ += delimited_size(member, text.size());
  }
  ONNXMAP_INLINE void operator()(const Member& member, const RawData& bytes) noexcept {
    size_ += delimited_size(member, bytes.size());
  }
  template <class Way = GiveAny>
  ONNXMAP_INLINE void operator()(const Member& member, const MessageLite& child, Way give = {}) {
    const std::size_t place = next_place();
    add_delimited(member, &child, give(child, Measurer(lengths_)).size_, place);
  }
  template <class T>
  ONNXMAP_INLINE void operator()(const Member& member, const RepeatedField<T>& numbers) {
    const auto count = static_cast<std::uint64_t>(numbers.size());
    std::uint64_t length = 0;
    if constexpr (std::is_integral_v<T>) {
      for (const T number : numbers)
        length += wire::varint_size(static_cast<std::uint64_t>(number));
    } else {
      length = count * sizeof(T);
    }
    if (is_packed(member)) return add_delimited(member, &numbers, length, next_place());
    size_ += count * size_of_number(member.tag) + length;
  }
  ONNXMAP_INLINE void take_unknown(std::string_view records) noexcept { size_ += records.size(); }

 private:
  explicit Measurer(LongLengths* lengths) noexcept : lengths_(lengths) {}

  ONNXMAP_INLINE std::size_t next_place() const noexcept {
    return lengths_ != nullptr ? lengths_->size() : 0;
  }
  ONNXMAP_INLINE void add_delimited(const Member& member, const void* value, std::uint64_t length,
                                    std::size_t place) {
    size_ += delimited_size(member, length);
    if (length >= least_long_length && lengths_ != nullptr) lengths_->insert(place, value, length);
  }

  LongLengths* lengths_;
  std::uint64_t size_ = 0;
};

}  // namespace onnxmap::proto::detail
