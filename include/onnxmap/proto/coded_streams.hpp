#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/proto/streams.hpp"

// Protobuf's streams of numbers and messages. Each gives back what it has not used of the stream
// under it when it is destroyed.
namespace onnxmap {
namespace proto {
namespace io {

class ONNXMAP_API CodedInputStream {
 public:
  using Limit = std::int64_t;

  explicit CodedInputStream(ZeroCopyInputStream* in) : array_(nullptr, 0), in_(in) {}
  CodedInputStream(const std::uint8_t* data, std::int64_t size)
      : array_(data, size), in_(&array_) {}
  CodedInputStream(const CodedInputStream&) = delete;
  CodedInputStream& operator=(const CodedInputStream&) = delete;
  ~CodedInputStream() { give_back(); }

  /// Loaders pass `INT_MAX` to mean "as much as there is", so that and more lift the limit.
  void SetTotalBytesLimit(std::int64_t limit, std::int64_t ignored_warning_threshold = -1);
  /// Levels of nesting: 100 at first, and at most 1000.
  void SetRecursionLimit(int limit) { recursion_limit_ = limit; }
  static int GetDefaultRecursionLimit() { return 100; }

  /// Ends the stream `size` bytes from here, until `PopLimit` is given the result.
  Limit PushLimit(std::int64_t size);
  void PopLimit(Limit outer);
  /// These give -1 without a limit.
  int BytesUntilLimit() const;
  int BytesUntilTotalBytesLimit() const;
  int CurrentPosition() const;

  bool ReadRaw(void* out, int size);
  bool ReadString(std::string* out, int size);
  bool Skip(int size);
  bool ReadLittleEndian32(std::uint32_t* value);
  bool ReadLittleEndian64(std::uint64_t* value);
  bool ReadVarint32(std::uint32_t* value);
  bool ReadVarint64(std::uint64_t* value);
  bool ReadVarintSizeAsInt(int* value);
  /// Zero at the end.
  std::uint32_t ReadTag();
  /// Whether the last message or tag was ended by the end of the stream or by a pushed limit.
  bool ConsumedEntireMessage() const { return ended_cleanly_; }

 private:
  friend struct detail::Access;

  /// How many bytes can be read at once. Zero at the end, or at a limit.
  std::int64_t available();
  template <class Take>
  bool consume(int size, Take take);
  void give_back();

  ArrayInputStream array_;
  ZeroCopyInputStream* in_;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  std::int64_t position_ = 0;
  Limit limit_ = -1;
  Limit total_limit_ = -1;
  int recursion_limit_ = GetDefaultRecursionLimit();
  bool ended_cleanly_ = false;
};

class ONNXMAP_API CodedOutputStream {
 public:
  explicit CodedOutputStream(ZeroCopyOutputStream* out) : out_(out) {}
  CodedOutputStream(const CodedOutputStream&) = delete;
  CodedOutputStream& operator=(const CodedOutputStream&) = delete;
  ~CodedOutputStream() { Trim(); }

  void WriteRaw(const void* data, std::int64_t size);
  void WriteString(const std::string& bytes) {
    WriteRaw(bytes.data(), static_cast<std::int64_t>(bytes.size()));
  }
  void WriteLittleEndian32(std::uint32_t value);
  void WriteLittleEndian64(std::uint64_t value);
  void WriteVarint32(std::uint32_t value) { WriteVarint64(value); }
  void WriteVarint64(std::uint64_t value);
  void WriteTag(std::uint32_t tag) { WriteVarint64(tag); }
  static std::size_t VarintSize32(std::uint32_t value) { return VarintSize64(value); }
  static std::size_t VarintSize64(std::uint64_t value);

  /// Gives the unused room back now.
  void Trim();
  bool HadError() const { return failed_; }
  int ByteCount() const;

  /// The same message always gives the same bytes.
  void SetSerializationDeterministic(bool /*deterministic*/) {}
  bool IsSerializationDeterministic() const { return true; }

 private:
  friend struct detail::Access;

  ZeroCopyOutputStream* out_;
  char* at_ = nullptr;
  char* end_ = nullptr;
  std::int64_t lent_ = 0;
  bool failed_ = false;
};

}  // namespace io
}  // namespace proto
}  // namespace onnxmap
