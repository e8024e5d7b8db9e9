#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <new>
#include <string>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/message_type.hpp"
#include "onnxmap/proto/descriptor.hpp"
#include "onnxmap/proto/detail/storage.hpp"

namespace onnxmap {
namespace proto {

namespace io {
class CodedInputStream;
class CodedOutputStream;
class ZeroCopyInputStream;
class ZeroCopyOutputStream;
}  // namespace io

/// Why the last call on this thread that gave `false` did so, in one line. Empty before any has.
ONNXMAP_API std::string last_error_message();

/// What every message can do, under protobuf's names. Any number of threads may use its const
/// members at once.
///
///     onnxmap::proto::ModelProto model;
///     if (!model.ParseFromFile("model.onnx")) std::cerr << onnxmap::proto::last_error_message();
class ONNXMAP_API MessageLite {
 public:
  MessageLite(const MessageLite&) = delete;
  MessageLite& operator=(const MessageLite&) = delete;
  /// It frees the fields of any class, so `delete` works through a pointer to this one. There is no
  /// virtual table, whose symbol could meet that of protoc's class of the same name.
  ~MessageLite();

  MessageType message_type() const noexcept {
    return static_cast<MessageType>(state_ >> type_shift);
  }
  /// Such as "onnx.TypeProto.Tensor".
  std::string GetTypeName() const;
  /// An empty message of the same type, which the caller deletes.
  MessageLite* New(Arena* null = nullptr) const;
  Arena* GetArena() const { return nullptr; }
  /// In memory, without the weights that still lie in a file.
  std::size_t SpaceUsedLong() const;

  void Clear();
  /// Another type of message stops the program. Weights that lie in a file stay there.
  void MergeFrom(const MessageLite& other);
  void CopyFrom(const MessageLite& other);
  void CheckTypeAndMergeFrom(const MessageLite& other) { MergeFrom(other); }

  /// The records that the schema has no place for, serialized.
  const std::string& unknown_fields() const { return unknown_.get(); }
  std::string* mutable_unknown_fields() { return unknown_.edit(); }
  /// At every depth.
  void DiscardUnknownFields();

  // Reading. `Parse` clears the message first. Nothing that a call was given is needed afterwards.

  /// Maps the file, and remembers its folder for external data. Protobuf has no such call.
  bool ParseFromFile(const std::string& path);
  bool ParseFromFileDescriptor(int descriptor);
  bool ParseFromIstream(std::istream* in);
  bool ParseFromArray(const void* data, std::int64_t size);
  template <class Text>
  auto ParseFromString(const Text& bytes)
      -> decltype(static_cast<const char*>(bytes.data()), true) {
    return ParseFromArray(bytes.data(), static_cast<std::int64_t>(bytes.size()));
  }
  bool ParseFromString(const std::string& bytes) { return ParseFromString<std::string>(bytes); }
  bool ParseFromZeroCopyStream(io::ZeroCopyInputStream* in);
  bool ParseFromBoundedZeroCopyStream(io::ZeroCopyInputStream* in, std::int64_t size);
  /// As in protobuf, a zero tag ends the message quietly: ask `ConsumedEntireMessage`.
  bool ParseFromCodedStream(io::CodedInputStream* in);
  bool MergeFromString(const std::string& bytes);
  bool MergeFromBoundedZeroCopyStream(io::ZeroCopyInputStream* in, std::int64_t size);
  bool MergeFromCodedStream(io::CodedInputStream* in);

  // Writing.

  std::size_t ByteSizeLong() const;
  /// A size past `int` stops the program.
  int ByteSize() const;
  std::string SerializeAsString() const;
  bool SerializeToString(std::string* out) const;
  bool AppendToString(std::string* out) const;
  bool SerializeToArray(void* out, std::int64_t size) const;
  bool SerializeToOstream(std::ostream* out) const;
  bool SerializeToFileDescriptor(int descriptor) const;
  bool SerializeToZeroCopyStream(io::ZeroCopyOutputStream* out) const;
  bool SerializeToCodedStream(io::CodedOutputStream* out) const;

  std::string DebugString() const;
  std::string ShortDebugString() const;
  std::string Utf8DebugString() const;
  void PrintDebugString() const;

  // No size is cached, so these measure again.

  int GetCachedSize() const { return ByteSize(); }
  void SerializeWithCachedSizes(io::CodedOutputStream* out) const { SerializeToCodedStream(out); }
  std::uint8_t* SerializeWithCachedSizesToArray(std::uint8_t* out) const;

  // ONNX has no required field, so every message is complete, and a partial call is the whole one.

  bool IsInitialized() const { return true; }
  void CheckInitialized() const {}
  std::string InitializationErrorString() const { return {}; }
  bool ParsePartialFromFileDescriptor(int descriptor) {
    return ParseFromFileDescriptor(descriptor);
  }
  bool ParsePartialFromIstream(std::istream* in) { return ParseFromIstream(in); }
  bool ParsePartialFromArray(const void* at, std::int64_t size) { return ParseFromArray(at, size); }
  bool ParsePartialFromString(const std::string& bytes) { return ParseFromString(bytes); }
  bool ParsePartialFromZeroCopyStream(io::ZeroCopyInputStream* in) {
    return ParseFromZeroCopyStream(in);
  }
  bool ParsePartialFromBoundedZeroCopyStream(io::ZeroCopyInputStream* in, std::int64_t size) {
    return ParseFromBoundedZeroCopyStream(in, size);
  }
  bool ParsePartialFromCodedStream(io::CodedInputStream* in) { return ParseFromCodedStream(in); }
  bool MergePartialFromCodedStream(io::CodedInputStream* in) { return MergeFromCodedStream(in); }
  std::string SerializePartialAsString() const { return SerializeAsString(); }
  bool SerializePartialToString(std::string* out) const { return SerializeToString(out); }
  bool AppendPartialToString(std::string* out) const { return AppendToString(out); }
  bool SerializePartialToArray(void* out, std::int64_t size) const {
    return SerializeToArray(out, size);
  }
  bool SerializePartialToOstream(std::ostream* out) const { return SerializeToOstream(out); }
  bool SerializePartialToFileDescriptor(int descriptor) const {
    return SerializeToFileDescriptor(descriptor);
  }
  bool SerializePartialToZeroCopyStream(io::ZeroCopyOutputStream* out) const {
    return SerializeToZeroCopyStream(out);
  }
  bool SerializePartialToCodedStream(io::CodedOutputStream* out) const {
    return SerializeToCodedStream(out);
  }

  // So that `delete` works on a message that the parser made, and `new` makes one like it.

  static void* operator new(std::size_t size) { return detail::allocate(size); }
  static void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept;
  static void* operator new(std::size_t /*size*/, void* place) noexcept { return place; }
  static void operator delete(void* message) noexcept { detail::deallocate(message); }
  static void operator delete(void* message, const std::nothrow_t& /*tag*/) noexcept {
    detail::deallocate(message);
  }
  static void operator delete(void* /*message*/, void* /*place*/) noexcept {}

 protected:
  explicit MessageLite(MessageType type) noexcept
      : state_(static_cast<std::uint32_t>(type) << type_shift) {}

  // A field goes by its position in the schema table.
  bool is_marked(unsigned field) const noexcept { return (state_ >> field & 1U) != 0; }
  void mark(unsigned field) noexcept { state_ |= 1U << field; }
  /// Says whether it was marked.
  bool unmark(unsigned field) noexcept {
    const bool was_marked = is_marked(field);
    state_ &= ~(1U << field);
    return was_marked;
  }
  /// Marks a member of the oneof, in place of any other.
  void choose(unsigned field) noexcept {
    if (is_marked(field)) return;
    clear_choice();
    mark(field);
  }
  /// Frees the oneof's value, as protobuf does.
  void clear_choice() noexcept;
  void clear_field(unsigned field) noexcept;
  void swap_fields(MessageLite& other) noexcept;

 private:
  friend struct detail::Access;

  enum : unsigned { type_shift = 24 };

  detail::StringField unknown_;
  std::uint32_t state_;  ///< The type, above a bit for each field that is present.
};

/// A class of its own only because programs overload on both names.
class ONNXMAP_API Message : public MessageLite {
 public:
  Message* New(Arena* /*null*/ = nullptr) const {
    return static_cast<Message*>(MessageLite::New());
  }
  const Descriptor* GetDescriptor() const { return detail::descriptor_of(message_type()); }

 protected:
  explicit Message(MessageType type) noexcept : MessageLite(type) {}
};

namespace detail {

ONNXMAP_API MessageLite* make_message(MessageType type);
/// An empty message that is never destroyed.
ONNXMAP_API const MessageLite* default_message(MessageType type) noexcept;

/// A singular message, made on first use.
class MessageField {
 public:
  const MessageLite* get(MessageType type) const noexcept {
    return child_ != nullptr ? child_ : default_message(type);
  }
  MessageLite* edit(MessageType type) {
    if (child_ == nullptr) child_ = make_message(type);
    return child_;
  }
  MessageLite* release() noexcept {
    MessageLite* const released = child_;
    child_ = nullptr;
    return released;
  }
  void reset(void* from_new) noexcept {
    delete child_;
    child_ = static_cast<MessageLite*>(from_new);
  }

 private:
  MessageLite* child_ = nullptr;
};

}  // namespace detail
}  // namespace proto
}  // namespace onnxmap
