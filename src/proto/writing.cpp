#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <ostream>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "onnxmap/proto.hpp"
#include "platform/fresh_memory.hpp"
#include "proto/failure.hpp"
#include "proto/values.hpp"
#include "wire/encode.hpp"
#include "wire/record.hpp"

// Serializing: one pass measures, and a second writes.
namespace onnxmap::proto {

namespace detail {
namespace {

bool is_packed(const Member& member) noexcept { return member.spec->label == Label::packed; }

/// A negative `int32_t` takes ten bytes, as in protobuf.
template <Number T>
ONNXMAP_INLINE inline std::uint64_t size_of_number(T number) noexcept {
  if constexpr (std::is_integral_v<T>) {
    const auto bits = static_cast<std::uint64_t>(number);
    return bits < onnxmap::detail::varint_continues ? 1 : wire::varint_size(bits);
  }
  return sizeof number;
}

/// Of each child and packed run, in the order of writing. They are held apart from the message, so
/// that threads can write one message at once.
using Lengths = std::vector<std::uint64_t>;

class Measurer {
 public:
  /// It notes no length if that is null.
  explicit Measurer(Lengths* lengths) noexcept : lengths_(lengths) {}

  std::uint64_t measure(const MessageLite& message) {
    const StringField& unknown = Access::unknown(message);
    std::uint64_t size = unknown.exists() ? unknown.get().size() : 0;
    for_each_value(message, [&](const Member& member, const auto& value) {
      size += measure_records(member, value);
    });
    return size;
  }

 private:
  ONNXMAP_INLINE static std::uint64_t delimited_size(const Member& member,
                                                     std::uint64_t length) noexcept {
    return size_of_number(member.tag) + size_of_number(length) + length;
  }
  ONNXMAP_INLINE static std::uint64_t measure_records(const Member& member,
                                                      Number auto number) noexcept {
    return size_of_number(member.tag) + size_of_number(number);
  }
  ONNXMAP_INLINE static std::uint64_t measure_records(const Member& member,
                                                      std::string_view text) noexcept {
    return delimited_size(member, text.size());
  }
  static std::uint64_t measure_records(const Member& member, const RawData& bytes) noexcept {
    return delimited_size(member, bytes.size());
  }
  ONNXMAP_INLINE std::uint64_t measure_records(const Member& member, const MessageLite& child) {
    if (lengths_ == nullptr) return delimited_size(member, measure(child));
    const std::size_t place = lengths_->size();
    lengths_->push_back(0);
    const std::uint64_t length = measure(child);
    (*lengths_)[place] = length;
    return delimited_size(member, length);
  }
  template <class T>
  std::uint64_t measure_records(const Member& member, const RepeatedField<T>& numbers) {
    const auto count = static_cast<std::uint64_t>(numbers.size());
    std::uint64_t length = 0;
    if constexpr (std::is_integral_v<T>) {
      for (const T number : numbers)
        length += wire::varint_size(static_cast<std::uint64_t>(number));
    } else {
      length = count * sizeof(T);
    }
    if (!is_packed(member)) return count * size_of_number(member.tag) + length;
    if (lengths_ != nullptr) lengths_->push_back(length);
    return delimited_size(member, length);
  }

  Lengths* lengths_;
};

/// Memory that is known to have the room, with a coded stream's calls.
struct FlatOutput {
  ONNXMAP_INLINE void WriteRaw(const void* data, std::int64_t size) noexcept {
    at = std::copy_n(static_cast<const char*>(data), size, at);
  }
  ONNXMAP_INLINE void WriteVarint64(std::uint64_t value) noexcept {
    char* next = at;
    for (; value >= onnxmap::detail::varint_continues; value >>= 7U) {
      *next++ = static_cast<char>(value | onnxmap::detail::varint_continues);
    }
    *next = static_cast<char>(value);
    at = next + 1;
  }

  char* at;
};

template <class Output>
class Writer {
 public:
  Writer(Output& out, const std::uint64_t* lengths) noexcept : out_(out), next_length_(lengths) {}

  /// Gives the next length.
  const std::uint64_t* write(const MessageLite& message) {
    for_each_value(message,
                   [&](const Member& member, const auto& value) { write_records(member, value); });
    if (const StringField& unknown = Access::unknown(message); unknown.exists()) {
      out_.WriteRaw(unknown.get().data(), std::ssize(unknown.get()));
    }
    return next_length_;
  }

 private:
  static constexpr bool is_flat = std::is_same_v<Output, FlatOutput>;

  template <Number T>
  ONNXMAP_INLINE static void write_number(auto& out, T number) {
    if constexpr (std::is_integral_v<T>) {
      out.WriteVarint64(static_cast<std::uint64_t>(number));
    } else {
      auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
      if constexpr (std::endian::native != std::endian::little) std::ranges::reverse(bytes);
      out.WriteRaw(bytes.data(), sizeof number);
    }
  }
  ONNXMAP_INLINE void write_head(const Member& member, std::uint64_t length) {
    out_.WriteVarint64((member.tag & ~7U) | static_cast<unsigned>(WireType::delimited));
    out_.WriteVarint64(length);
  }
  ONNXMAP_INLINE void write_records(const Member& member, Number auto number) {
    out_.WriteVarint64(member.tag);
    write_number(out_, number);
  }
  ONNXMAP_INLINE void write_records(const Member& member, std::string_view text) {
    write_head(member, text.size());
    out_.WriteRaw(text.data(), std::ssize(text));
  }
  void write_records(const Member& member, const RawData& bytes) {
    const Payload* const payload = Access::untouched(bytes);
    if (payload == nullptr) return write_records(member, text_of(bytes));
    write_head(member, bytes.size());
    write_payload(*payload);
  }
  ONNXMAP_INLINE void write_records(const Member& member, const MessageLite& child) {
    const std::uint64_t length = *next_length_++;
    write_head(member, length);
    if constexpr (!is_flat) {
      if (FlatOutput room{Access::claim_room(out_, length)}; room.at != nullptr) {
        next_length_ = Writer<FlatOutput>(room, next_length_).write(child);
        return;
      }
    }
    write(child);
  }
  template <class T>
  void write_records(const Member& member, const RepeatedField<T>& numbers) {
    if (!is_packed(member)) return write_numbers(numbers, member.tag);
    const std::uint64_t length = *next_length_++;
    write_head(member, length);
    if constexpr (std::is_floating_point_v<T> && std::endian::native == std::endian::little) {
      const Payload* const payload = untouched(Access::list(numbers));
      if (payload != nullptr) return write_payload(*payload);
      out_.WriteRaw(numbers.data(), static_cast<std::int64_t>(length));
    } else {
      write_numbers(numbers, 0);
    }
  }
  /// Each after the tag, unless that is zero. They gather in a batch, which needs no checks.
  template <class T>
  ONNXMAP_NOINLINE void write_numbers(const RepeatedField<T>& numbers, unsigned tag) {
    constexpr std::ptrdiff_t batch_size = 64;
    std::array<char, batch_size * wire::max_head_size> batch;
    for (const T *at = numbers.begin(), *const end = numbers.end(); at != end;) {
      FlatOutput room{batch.data()};
      for (const T* const last = at + std::min(end - at, batch_size); at != last; ++at) {
        if (tag != 0) room.WriteVarint64(tag);
        write_number(room, *at);
      }
      out_.WriteRaw(batch.data(), room.at - batch.data());
    }
  }
  void write_payload(const Payload& payload) {
    payload.for_each_piece([&](Bytes piece) { out_.WriteRaw(piece.data(), std::ssize(piece)); });
  }

  Output& out_;
  const std::uint64_t* next_length_;
};

class Serializer {
 public:
  explicit Serializer(const MessageLite& message)
      : message_(message), size_(Measurer(&lengths_).measure(message)) {}

  std::uint64_t size() const noexcept { return size_; }
  void write(io::CodedOutputStream& out) const { Writer(out, lengths_.data()).write(message_); }
  void write(void* array) const {
    FlatOutput out{static_cast<char*>(array)};
    Writer(out, lengths_.data()).write(message_);
  }

 private:
  const MessageLite& message_;
  Lengths lengths_;
  std::uint64_t size_;
};

bool was_written(const io::CodedOutputStream& out) {
  return !out.HadError() || fail({ErrorCode::io_error, "cannot write: the stream takes no more"});
}

}  // namespace
}  // namespace detail

std::size_t MessageLite::ByteSizeLong() const {
  const std::uint64_t size = detail::Measurer(nullptr).measure(*this);
  if (size > std::numeric_limits<std::size_t>::max()) detail::stop("a size does not fit a size_t");
  return static_cast<std::size_t>(size);
}

int MessageLite::ByteSize() const {
  const std::size_t size = ByteSizeLong();
  if (size > std::numeric_limits<int>::max()) detail::stop("a size needs ByteSizeLong");
  return static_cast<int>(size);
}

std::string MessageLite::SerializeAsString() const {
  std::string bytes;
  AppendToString(&bytes);
  return bytes;
}

bool MessageLite::SerializeToString(std::string* out) const {
  out->clear();
  return AppendToString(out);
}

bool MessageLite::AppendToString(std::string* out) const {
  detail::Serializer serializer(*this);
  const std::size_t start = out->size();
  if (serializer.size() > out->max_size() - start) {
    return detail::fail({ErrorCode::limit_exceeded, "the message is too large for a string"});
  }
  out->reserve(start + static_cast<std::size_t>(serializer.size()));
  platform::prepare_pages(out->data() + start, static_cast<std::size_t>(serializer.size()));
  out->resize(start + static_cast<std::size_t>(serializer.size()));
  serializer.write(out->data() + start);
  return true;
}

bool MessageLite::SerializeToArray(void* out, std::int64_t size) const {
  detail::Serializer serializer(*this);
  if (size < static_cast<std::int64_t>(serializer.size())) {
    return detail::fail({ErrorCode::invalid_argument,
                         onnxmap::detail::concat("the message needs ", serializer.size(),
                                                 " bytes, but the array has ", size)});
  }
  serializer.write(out);
  return true;
}

std::uint8_t* MessageLite::SerializeWithCachedSizesToArray(std::uint8_t* out) const {
  detail::Serializer serializer(*this);
  serializer.write(out);
  return out + serializer.size();
}

bool MessageLite::SerializeToCodedStream(io::CodedOutputStream* out) const {
  detail::Serializer(*this).write(*out);
  return detail::was_written(*out);
}

bool MessageLite::SerializeToZeroCopyStream(io::ZeroCopyOutputStream* out) const {
  io::CodedOutputStream coded(out);
  return SerializeToCodedStream(&coded);
}

// Flushing comes last even after a failure, since its error is the one that knows the cause.

bool MessageLite::SerializeToOstream(std::ostream* out) const {
  io::OstreamOutputStream stream(out);
  SerializeToZeroCopyStream(&stream);
  return stream.Flush() && (out->good() || detail::fail(detail::stream_error(EIO, "cannot write")));
}

bool MessageLite::SerializeToFileDescriptor(int descriptor) const {
  io::FileOutputStream stream(descriptor);
  SerializeToZeroCopyStream(&stream);
  return stream.Flush();
}

bool util::SerializeDelimitedToCodedStream(const MessageLite& message, io::CodedOutputStream* out) {
  detail::Serializer serializer(message);
  out->WriteVarint64(serializer.size());
  serializer.write(*out);
  return detail::was_written(*out);
}

bool util::SerializeDelimitedToZeroCopyStream(const MessageLite& message,
                                              io::ZeroCopyOutputStream* out) {
  io::CodedOutputStream coded(out);
  return SerializeDelimitedToCodedStream(message, &coded);
}

bool util::SerializeDelimitedToOstream(const MessageLite& message, std::ostream* out) {
  io::OstreamOutputStream stream(out);
  SerializeDelimitedToZeroCopyStream(message, &stream);
  return stream.Flush();
}

bool util::SerializeDelimitedToFileDescriptor(const MessageLite& message, int descriptor) {
  io::FileOutputStream stream(descriptor);
  SerializeDelimitedToZeroCopyStream(message, &stream);
  return stream.Flush();
}

}  // namespace onnxmap::proto
