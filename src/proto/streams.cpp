#include "onnxmap/proto/streams.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <istream>
#include <limits>
#include <ostream>
#include <utility>

#include "platform/descriptors.hpp"
#include "platform/sequential.hpp"
#include "proto/block.hpp"
#include "proto/failure.hpp"

namespace onnxmap::proto {

namespace {

constexpr int largest_block = std::numeric_limits<int>::max();

int buffer_size(int asked) noexcept { return asked > 0 ? asked : 64 << 10; }

void check_back_up(int count, std::int64_t most) noexcept {
  if (count < 0 || count > most) detail::stop("BackUp was given more than the last block held");
}

}  // namespace

namespace io {

ZeroCopyInputStream::~ZeroCopyInputStream() = default;

ArrayInputStream::ArrayInputStream(const void* data, std::int64_t size, int block_size)
    : data_(static_cast<const char*>(data)),
      size_(size),
      block_size_(block_size > 0 ? block_size : largest_block) {}

bool ArrayInputStream::Next(const void** data, int* size) {
  if (position_ >= size_) return false;
  *data = data_ + position_;
  *size = static_cast<int>(std::min<std::int64_t>(block_size_, size_ - position_));
  position_ += *size;
  return true;
}

void ArrayInputStream::BackUp(int count) {
  check_back_up(count, position_);
  position_ -= count;
}

bool ArrayInputStream::Skip(int count) {
  const bool fits = count >= 0 && count <= size_ - position_;
  position_ = fits ? position_ + count : std::max(position_, size_);
  return fits;
}

bool ArrayInputStream::take_block(std::uint64_t most, detail::Block& block) {
  if (size_ < 0) {
    block.error = Error(ErrorCode::invalid_argument, "the size is negative");
    return true;
  }
  const std::uint64_t size = std::min(most, static_cast<std::uint64_t>(size_ - position_));
  block.bytes = std::as_bytes(std::span(data_ + position_, static_cast<std::size_t>(size)));
  position_ += static_cast<std::int64_t>(size);
  return true;
}

ZeroCopyOutputStream::~ZeroCopyOutputStream() = default;

ArrayOutputStream::ArrayOutputStream(void* data, std::int64_t size, int block_size)
    : room_(data, size, block_size) {}

bool ArrayOutputStream::Next(void** data, int* size) {
  return room_.Next(const_cast<const void**>(data), size);
}

void ArrayOutputStream::BackUp(int count) { room_.BackUp(count); }

bool StringOutputStream::Next(void** data, int* size) {
  const std::size_t used = target_->size();
  // Room is zeroed when it is lent, so lend little at once; the string still grows by doubling.
  *size = static_cast<int>(std::clamp<std::size_t>(target_->capacity() - used, 256, 64 << 10));
  target_->resize(used + static_cast<std::size_t>(*size));
  *data = target_->data() + used;
  return true;
}

void StringOutputStream::BackUp(int count) {
  check_back_up(count, ByteCount());
  target_->resize(target_->size() - static_cast<std::size_t>(count));
}

}  // namespace io

namespace detail {

BufferedInput::BufferedInput(int block_size) : block_size_(buffer_size(block_size)) {}

bool BufferedInput::Next(const void** data, int* size) {
  if (unread_ == 0) {
    buffer_.resize(static_cast<std::size_t>(block_size_));
    const int got = error_ == 0 ? read(buffer_.data(), block_size_) : 0;
    if (got < 0) error_ = -got;
    filled_ = unread_ = std::max(got, 0);
    read_ += filled_;
    if (got <= 0) return false;
  }
  *data = buffer_.data() + (filled_ - unread_);
  *size = std::exchange(unread_, 0);
  return true;
}

void BufferedInput::BackUp(int count) {
  check_back_up(count, filled_ - unread_);
  unread_ += count;
}

bool BufferedInput::Skip(int count) {
  const void* data = nullptr;
  for (int size = 0; count > 0 && Next(&data, &size);) {
    const int skipped = std::min(size, count);
    BackUp(size - skipped);
    count -= skipped;
  }
  return count == 0;
}

bool BufferedInput::take_block(std::uint64_t most, Block& block) {
  if (most < smallest_mapped) return false;
  // The first bytes come the ordinary way, which shows that the stream can be read, and lets them
  // be compared with the file's.
  const void* first = nullptr;
  int first_size = 0;
  if (!Next(&first, &first_size)) return false;
  BackUp(first_size);

  std::uint64_t start = 0;
  const int descriptor = find_file(start);
  if (descriptor < 0 || start < static_cast<std::uint64_t>(unread_)) return false;
  start -= static_cast<std::uint64_t>(unread_);
  const Result<platform::FileStatus> status = platform::regular_file_status(descriptor);
  if (!status || status->size < start + smallest_mapped) return false;
  const std::uint64_t size = std::min(most, status->size - start);
  if (size < static_cast<std::uint64_t>(unread_)) return false;

  Result<Block> mapped =
      Block::open(onnxmap::Descriptor{descriptor, start, size}, {}, Caller::expects_a_copy);
  if (!mapped || std::memcmp(first, mapped->bytes.data(), static_cast<std::size_t>(unread_)) != 0 ||
      !seek(start + size)) {
    return false;
  }
  block = *std::move(mapped);
  read_ += static_cast<std::int64_t>(size) - unread_;
  filled_ = unread_ = 0;
  // Reading on to the end leaves a standard stream in the state that callers test for.
  if (size < most && Next(&first, &first_size)) BackUp(first_size);
  return true;
}

BufferedOutput::BufferedOutput(int block_size)
    : buffer_(static_cast<std::size_t>(buffer_size(block_size))) {}

bool BufferedOutput::Next(void** data, int* size) {
  const auto capacity = static_cast<int>(buffer_.size());
  if (error_ != 0 || (filled_ == capacity && !Flush())) return false;
  *data = buffer_.data() + filled_;
  *size = capacity - std::exchange(filled_, capacity);
  return true;
}

void BufferedOutput::BackUp(int count) {
  check_back_up(count, filled_);
  filled_ -= count;
}

bool BufferedOutput::Flush() {
  const int size = std::exchange(filled_, 0);
  if (error_ == 0 && size != 0) error_ = write(buffer_.data(), size);
  if (error_ != 0) return fail(stream_error(error_, "cannot write"));
  written_ += size;
  return true;
}

}  // namespace detail

namespace io {

FileInputStream::~FileInputStream() {
  if (closes_ && descriptor_ >= 0) Close();
}

bool FileInputStream::Close() {
  const int error = platform::close_descriptor(std::exchange(descriptor_, -1));
  if (error != 0) set_error_number(error);
  return error == 0 || detail::fail(detail::stream_error(error, "cannot close"));
}

int FileInputStream::read(char* out, int most) {
  return platform::read_some(descriptor_, out, most);
}

int FileInputStream::find_file(std::uint64_t& position) {
  const std::optional<std::uint64_t> found = platform::position_of(descriptor_);
  position = found.value_or(0);
  return found ? descriptor_ : -1;
}

bool FileInputStream::seek(std::uint64_t position) {
  return platform::seek_to(descriptor_, position);
}

int IstreamInputStream::read(char* out, int most) {
  const auto got = static_cast<int>(in_->read(out, most).gcount());
  return got == 0 && in_->fail() && (in_->bad() || !in_->eof()) ? -EIO : got;
}

int IstreamInputStream::find_file(std::uint64_t& position) {
  const int descriptor = in_->good() ? platform::descriptor_of(*in_->rdbuf()) : -1;
  const std::streamoff found = descriptor >= 0 ? std::streamoff(in_->tellg()) : -1;
  position = static_cast<std::uint64_t>(found);
  return found >= 0 ? descriptor : -1;
}

bool IstreamInputStream::seek(std::uint64_t position) {
  return in_->seekg(static_cast<std::streamoff>(position), std::ios::beg).good();
}

FileOutputStream::~FileOutputStream() { closes_&& descriptor_ >= 0 ? Close() : Flush(); }

bool FileOutputStream::Close() {
  const bool flushed = Flush();
  const int error = platform::close_descriptor(std::exchange(descriptor_, -1));
  if (error == 0) return flushed;
  set_error_number(error);
  return detail::fail(detail::stream_error(error, "cannot close"));
}

int FileOutputStream::write(const char* data, int size) {
  return platform::write_all(descriptor_, data, size);
}

OstreamOutputStream::~OstreamOutputStream() { Flush(); }

int OstreamOutputStream::write(const char* data, int size) {
  return out_->write(data, size).good() ? 0 : EIO;
}

}  // namespace io

}  // namespace onnxmap::proto
