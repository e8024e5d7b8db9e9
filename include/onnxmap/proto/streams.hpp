#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/proto/detail/storage.hpp"

// Protobuf's streams of bytes. A block size below 1 asks for the default.
namespace onnxmap {
namespace proto {
namespace io {

/// Lends its bytes a block at a time. Derive from it to read from a source of your own.
class ONNXMAP_API ZeroCopyInputStream {
 public:
  ZeroCopyInputStream() = default;
  ZeroCopyInputStream(const ZeroCopyInputStream&) = delete;
  ZeroCopyInputStream& operator=(const ZeroCopyInputStream&) = delete;
  virtual ~ZeroCopyInputStream();

  virtual bool Next(const void** data, int* size) = 0;
  /// Gives back the end of the last block.
  virtual void BackUp(int count) = 0;
  virtual bool Skip(int count) = 0;
  virtual std::int64_t ByteCount() const = 0;

 protected:
  /// Consumes up to `most` bytes as one block, if they already lie in one.
  virtual bool take_block(std::uint64_t /*most*/, detail::Block& /*block*/) { return false; }
  /// The `errno` that has ended the stream, or zero.
  virtual int error_number() const { return 0; }

 private:
  friend struct detail::Access;
};

class ONNXMAP_API ArrayInputStream : public ZeroCopyInputStream {
 public:
  ArrayInputStream(const void* data, std::int64_t size, int block_size = -1);

  bool Next(const void** data, int* size) override;
  void BackUp(int count) override;
  bool Skip(int count) override;
  std::int64_t ByteCount() const override { return position_; }

 private:
  bool take_block(std::uint64_t most, detail::Block& block) override;

  const char* data_;
  std::int64_t size_;
  std::int64_t position_ = 0;
  int block_size_;
};

/// Lends room a block at a time. Derive from it to write to a place of your own.
class ONNXMAP_API ZeroCopyOutputStream {
 public:
  ZeroCopyOutputStream() = default;
  ZeroCopyOutputStream(const ZeroCopyOutputStream&) = delete;
  ZeroCopyOutputStream& operator=(const ZeroCopyOutputStream&) = delete;
  virtual ~ZeroCopyOutputStream();

  virtual bool Next(void** data, int* size) = 0;
  /// Gives back the unused end of the last block.
  virtual void BackUp(int count) = 0;
  virtual std::int64_t ByteCount() const = 0;
};

class ONNXMAP_API ArrayOutputStream : public ZeroCopyOutputStream {
 public:
  ArrayOutputStream(void* data, std::int64_t size, int block_size = -1);

  bool Next(void** data, int* size) override;
  void BackUp(int count) override;
  std::int64_t ByteCount() const override { return room_.ByteCount(); }

 private:
  ArrayInputStream room_;
};

/// Appends.
class ONNXMAP_API StringOutputStream : public ZeroCopyOutputStream {
 public:
  explicit StringOutputStream(std::string* target) : target_(target) {}

  bool Next(void** data, int* size) override;
  void BackUp(int count) override;
  std::int64_t ByteCount() const override { return static_cast<std::int64_t>(target_->size()); }

 private:
  std::string* target_;
};

}  // namespace io

namespace detail {

/// Reads through a buffer, but maps a large message that lies in a regular file.
class ONNXMAP_API BufferedInput : public io::ZeroCopyInputStream {
 public:
  bool Next(const void** data, int* size) override;
  void BackUp(int count) override;
  bool Skip(int count) override;
  std::int64_t ByteCount() const override { return read_ - unread_; }

 protected:
  explicit BufferedInput(int block_size);

  /// Zero at the end. A failure gives a negative `errno`.
  virtual int read(char* out, int most) = 0;
  /// The descriptor behind the stream and where `read` stands in it, or a negative number.
  virtual int find_file(std::uint64_t& position) = 0;
  virtual bool seek(std::uint64_t position) = 0;

  int error_number() const override { return error_; }
  void set_error_number(int number) { error_ = number; }

 private:
  bool take_block(std::uint64_t most, Block& block) override;

  std::vector<char> buffer_;
  std::int64_t read_ = 0;
  int block_size_;
  int filled_ = 0;
  int unread_ = 0;
  int error_ = 0;
};

class ONNXMAP_API BufferedOutput : public io::ZeroCopyOutputStream {
 public:
  bool Next(void** data, int* size) override;
  void BackUp(int count) override;
  std::int64_t ByteCount() const override { return written_ + filled_; }
  bool Flush();

 protected:
  explicit BufferedOutput(int block_size);

  /// Writes it all. Gives zero, or an `errno`.
  virtual int write(const char* data, int size) = 0;

  int error_number() const { return error_; }
  void set_error_number(int number) { error_ = number; }

 private:
  std::vector<char> buffer_;
  std::int64_t written_ = 0;
  int filled_ = 0;
  int error_ = 0;
};

}  // namespace detail

namespace io {

class ONNXMAP_API FileInputStream : public detail::BufferedInput {
 public:
  explicit FileInputStream(int descriptor, int block_size = -1)
      : BufferedInput(block_size), descriptor_(descriptor) {}
  ~FileInputStream() override;

  bool Close();
  void SetCloseOnDelete(bool closes) { closes_ = closes; }
  int GetErrno() const { return error_number(); }

 private:
  int read(char* out, int most) override;
  int find_file(std::uint64_t& position) override;
  bool seek(std::uint64_t position) override;

  int descriptor_;
  bool closes_ = false;
};

class ONNXMAP_API IstreamInputStream : public detail::BufferedInput {
 public:
  explicit IstreamInputStream(std::istream* in, int block_size = -1)
      : BufferedInput(block_size), in_(in) {}

 private:
  int read(char* out, int most) override;
  int find_file(std::uint64_t& position) override;
  bool seek(std::uint64_t position) override;

  std::istream* in_;
};

/// Flushes when it is destroyed.
class ONNXMAP_API FileOutputStream : public detail::BufferedOutput {
 public:
  explicit FileOutputStream(int descriptor, int block_size = -1)
      : BufferedOutput(block_size), descriptor_(descriptor) {}
  ~FileOutputStream() override;

  bool Close();
  void SetCloseOnDelete(bool closes) { closes_ = closes; }
  int GetErrno() const { return error_number(); }

 private:
  int write(const char* data, int size) override;

  int descriptor_;
  bool closes_ = false;
};

/// Flushes when it is destroyed.
class ONNXMAP_API OstreamOutputStream : public detail::BufferedOutput {
 public:
  explicit OstreamOutputStream(std::ostream* out, int block_size = -1)
      : BufferedOutput(block_size), out_(out) {}
  ~OstreamOutputStream() override;

 private:
  int write(const char* data, int size) override;

  std::ostream* out_;
};

}  // namespace io
}  // namespace proto
}  // namespace onnxmap
