#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "onnxmap/proto/coded_streams.hpp"
#include "proto/measuring.hpp"
#include "wire/encode.hpp"
#include "wire/record.hpp"

// Writing the records of a message that has been measured.
namespace onnxmap::proto::detail {

ONNXMAP_INLINE inline unsigned delimited_tag(const Member& member) noexcept {
  return (member.tag & ~7U) | static_cast<unsigned>(WireType::delimited);
}

/// Gives `take` the bytes in pieces, without making a string of weights that lie in a file.
void for_each_piece_of(const RawData& bytes, auto take) {
  const Payload* const payload = Access::untouched(bytes);
  payload != nullptr ? payload->for_each_piece(take)
                     : take(std::as_bytes(std::span(text_of(bytes))));
}

/// The same for a packed run that lies in memory as it does in a file.
template <class T>
void for_each_piece_of(const RepeatedField<T>& numbers, auto take) {
  const Payload* const payload = untouched(Access::list(numbers));
  payload != nullptr ? payload->for_each_piece(take)
                     : take(std::as_bytes(std::span(numbers.begin(), numbers.end())));
}

template <class T>
inline constexpr bool packs_as_it_lies =
    std::is_floating_point_v<T> && std::endian::native == std::endian::little;

/// Writes to memory that is known to have the room.
class FlatWriter {
 public:
  FlatWriter(char* room, LongLengths& lengths) noexcept : at_(room), lengths_(&lengths) {}

  char* end() const noexcept { return at_; }

  ONNXMAP_INLINE void operator()(const Member& member, Number auto number) noexcept {
    write_number(member.tag);
    write_number(number);
  }
  ONNXMAP_INLINE void operator()(const Member& member, std::string_view text) noexcept {
    write_head(member, text.size());
    write_bytes(text.data(), text.size());
  }
  ONNXMAP_INLINE void operator()(const Member& member, const RawData& bytes) {
    write_head(member, bytes.size());
    at_ = copy_pieces(bytes, at_);
  }
  template <class Way = GiveAny>
  ONNXMAP_INLINE void operator()(const Member& member, const MessageLite& child, Way give = {}) {
    char* const body = write_head(member, lengths_->take(&child));
    *this = give(child, *this);
    fill_in_short_length(body);
  }
  template <class T>
  ONNXMAP_INLINE void operator()(const Member& member, const RepeatedField<T>& numbers) {
    if (!is_packed(member)) return write_numbers<T>(member, numbers);
    char* const body = write_head(member, lengths_->take(&numbers));
    if constexpr (packs_as_it_lies<T>) {
      at_ = copy_pieces(numbers, at_);
    } else {
      write_numbers<T>(member, numbers);
    }
    fill_in_short_length(body);
  }
  ONNXMAP_INLINE void take_unknown(std::string_view records) noexcept {
    write_bytes(records.data(), records.size());
  }

  /// Gives where the body starts.
  ONNXMAP_INLINE char* write_head(const Member& member, std::uint64_t length) noexcept {
    write_number(delimited_tag(member));
    write_number(length);
    return at_;
  }
  /// Each after its tag, unless they are packed.
  template <class T>
  ONNXMAP_INLINE void write_numbers(const Member& member, std::span<const T> numbers) noexcept {
    // Weights of 16 bits take up to three bytes, and the indexes in attributes seldom more than
    // two.
    is_packed(member) ? write_list<3>(0, numbers) : write_list<2>(member.tag, numbers);
  }

 private:
  /// No processor predicts the sizes of a list's varints. So one of up to `Usual` bytes is written
  /// at that size, with no branch, if there are numbers left to write over the excess.
  template <unsigned Usual, class T>
  ONNXMAP_INLINE void write_list(unsigned tag, std::span<const T> numbers) noexcept {
    std::size_t left = numbers.size();
    for (const T number : numbers) {
      if (tag != 0) write_number(tag);
      if constexpr (std::is_integral_v<T>) {
        const auto bits = static_cast<std::uint64_t>(number);
        if (left-- >= Usual && bits >> 7 * Usual == 0) {
          write_without_a_branch<Usual>(bits);
          continue;
        }
      }
      write_number(number);
    }
  }
  template <unsigned Size>
  ONNXMAP_INLINE void write_without_a_branch(std::uint64_t bits) noexcept {
    unsigned used = 1;
    for (unsigned i = 0; i != Size - 1; ++i, bits >>= 7U) {
      const unsigned continues = bits >> 7U != 0 ? 1 : 0;
      at_[i] = static_cast<char>(bits | continues << 7U);
      used += continues;
    }
    at_[Size - 1] = static_cast<char>(bits);
    at_ += used;
  }
  template <Number T>
  ONNXMAP_INLINE void write_number(T number) noexcept {
    if constexpr (std::is_integral_v<T>) {
      at_ = wire::write_varint(static_cast<std::uint64_t>(number), at_);
    } else {
      auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
      if constexpr (std::endian::native != std::endian::little) std::ranges::reverse(bytes);
      write_bytes(bytes.data(), bytes.size());
    }
  }
  ONNXMAP_INLINE void write_bytes(const char* bytes, std::size_t size) noexcept {
    at_ = std::copy_n(bytes, size, at_);
  }
  ONNXMAP_INLINE void fill_in_short_length(char* body) const noexcept {
    const auto length = static_cast<std::uint64_t>(at_ - body);
    if (length < least_long_length) body[-1] = static_cast<char>(length);
  }
  ONNXMAP_NOINLINE static char* copy_pieces(const auto& weights, char* out) {
    for_each_piece_of(weights, [&](Bytes piece) {
      out = std::copy_n(reinterpret_cast<const char*>(piece.data()), piece.size(), out);
    });
    return out;
  }

  char* at_;
  LongLengths* lengths_;
};

/// Leaves to a `FlatWriter` each child that is short, or that fits in the stream's current block.
class StreamWriter {
 public:
  StreamWriter(io::CodedOutputStream& out, LongLengths& lengths) noexcept
      : out_(&out), lengths_(&lengths) {}

  void operator()(const Member& member, Number auto number) {
    write_small([&](FlatWriter& flat) { flat(member, number); });
  }
  ONNXMAP_INLINE void operator()(const Member& member, std::string_view text) {
    if (char* const room = Access::claim_room(*out_, delimited_size(member, text.size()))) {
      return FlatWriter(room, *lengths_)(member, text);
    }
    write_head(member, text.size());
    out_->WriteRaw(text.data(), std::ssize(text));
  }
  void operator()(const Member& member, const RawData& bytes) {
    write_head(member, bytes.size());
    write_pieces(bytes);
  }
  void operator()(const Member& member, const MessageLite& child) {
    const std::uint64_t length = lengths_->take(&child);
    if (length == 0) return write_small([&](FlatWriter& flat) { flat(member, child); });
    write_head(member, length);
    if (char* const room = Access::claim_room(*out_, length)) {
      GiveAny()(child, FlatWriter(room, *lengths_));
    } else {
      give_by_table(child, *this);
    }
  }
  template <class T>
  void operator()(const Member& member, const RepeatedField<T>& numbers) {
    if (is_packed(member)) {
      const std::uint64_t length = lengths_->take(&numbers);
      if (length == 0) return write_small([&](FlatWriter& flat) { flat(member, numbers); });
      write_head(member, length);
      if constexpr (packs_as_it_lies<T>) return write_pieces(numbers);
    }
    for (std::span<const T> rest(numbers.begin(), numbers.end()); !rest.empty();) {
      const std::span<const T> batch = rest.first(std::min(rest.size(), numbers_in_a_batch));
      write_small([&](FlatWriter& flat) { flat.write_numbers(member, batch); });
      rest = rest.subspan(batch.size());
    }
  }
  void take_unknown(std::string_view records) {
    out_->WriteRaw(records.data(), std::ssize(records));
  }

 private:
  static constexpr std::size_t numbers_in_a_batch = 64;

  /// For one short record, or one batch of numbers.
  ONNXMAP_INLINE void write_small(auto write) {
    std::array<char, numbers_in_a_batch * wire::max_head_size> room;
    static_assert(sizeof room >= wire::max_head_size + least_long_length);
    FlatWriter flat(room.data(), *lengths_);
    write(flat);
    out_->WriteRaw(room.data(), flat.end() - room.data());
  }
  void write_head(const Member& member, std::uint64_t length) {
    out_->WriteTag(delimited_tag(member));
    out_->WriteVarint64(length);
  }
  void write_pieces(const auto& weights) {
    for_each_piece_of(weights,
                      [&](Bytes piece) { out_->WriteRaw(piece.data(), std::ssize(piece)); });
  }

  io::CodedOutputStream* out_;
  LongLengths* lengths_;
};

}  // namespace onnxmap::proto::detail
