#include "onnxmap/proto/coded_streams.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "onnxmap/detail/wire.hpp"
#include "wire/encode.hpp"
#include "wire/varints.hpp"

namespace onnxmap::proto::io {

namespace {

constexpr std::int64_t largest_int = std::numeric_limits<int>::max();

int saturated(std::int64_t count) noexcept {
  return static_cast<int>(std::min(count, largest_int));
}

template <class Unsigned>
bool read_fixed_width(CodedInputStream& in, Unsigned* value) {
  std::array<std::byte, sizeof(Unsigned)> bytes{};
  if (!in.ReadRaw(bytes.data(), sizeof(Unsigned))) return false;
  *value = onnxmap::detail::load_little_endian<Unsigned>(bytes.data());
  return true;
}

template <class Unsigned>
void write_fixed_width(CodedOutputStream& out, Unsigned value) {
  std::array<char, sizeof value> bytes{};
  for (std::size_t i = 0; i < sizeof value; ++i) bytes[i] = static_cast<char>(value >> (8 * i));
  out.WriteRaw(bytes.data(), sizeof value);
}

}  // namespace

void CodedInputStream::give_back() {
  if (at_ != end_) in_->BackUp(static_cast<int>(end_ - at_));
  at_ = end_;
}

std::int64_t CodedInputStream::available() {
  std::int64_t allowed = largest_int;
  for (const Limit limit : {limit_, total_limit_}) {
    if (limit >= 0) allowed = std::min(allowed, limit - position_);
  }
  while (allowed != 0 && at_ == end_) {
    const void* data = nullptr;
    int size = 0;
    if (!in_->Next(&data, &size)) return 0;
    at_ = static_cast<const char*>(data);
    end_ = at_ + size;
  }
  return std::min<std::int64_t>(allowed, end_ - at_);
}

template <class Take>
bool CodedInputStream::consume(int size, Take take) {
  while (size > 0) {
    const int step = std::min(size, saturated(available()));
    if (step == 0) return false;
    take(at_, static_cast<std::size_t>(step));
    at_ += step;
    position_ += step;
    size -= step;
  }
  return size == 0;
}

void CodedInputStream::SetTotalBytesLimit(std::int64_t limit,
                                          std::int64_t /*ignored_warning_threshold*/) {
  total_limit_ = limit >= largest_int ? -1 : std::max(limit, position_);
}

CodedInputStream::Limit CodedInputStream::PushLimit(std::int64_t size) {
  const Limit outer = limit_;
  const std::int64_t end = outer >= 0 ? outer : std::numeric_limits<std::int64_t>::max();
  if (size >= 0 && size < end - position_) limit_ = position_ + size;
  return outer;
}

void CodedInputStream::PopLimit(Limit outer) {
  limit_ = outer;
  ended_cleanly_ = false;
}

int CodedInputStream::BytesUntilLimit() const {
  return limit_ < 0 ? -1 : saturated(limit_ - position_);
}

int CodedInputStream::BytesUntilTotalBytesLimit() const {
  return total_limit_ < 0 ? -1 : saturated(total_limit_ - position_);
}

int CodedInputStream::CurrentPosition() const { return saturated(position_); }

bool CodedInputStream::ReadRaw(void* out, int size) {
  return consume(size, [at = static_cast<char*>(out)](const char* data, std::size_t count) mutable {
    at = std::copy_n(data, count, at);
  });
}

bool CodedInputStream::ReadString(std::string* out, int size) {
  out->clear();
  return consume(size, [&](const char* data, std::size_t count) { out->append(data, count); });
}

bool CodedInputStream::Skip(int size) {
  return consume(size, [](const char* /*data*/, std::size_t /*count*/) {});
}

bool CodedInputStream::ReadLittleEndian32(std::uint32_t* value) {
  return read_fixed_width(*this, value);
}

bool CodedInputStream::ReadLittleEndian64(std::uint64_t* value) {
  return read_fixed_width(*this, value);
}

bool CodedInputStream::ReadVarint64(std::uint64_t* value) {
  std::array<std::byte, wire::max_varint_size> bytes{};
  for (std::byte& byte : bytes) {
    if (!ReadRaw(&byte, 1)) return false;
    if (onnxmap::detail::byte_at(&byte) < onnxmap::detail::varint_continues) break;
  }
  return onnxmap::detail::read_varint(bytes.data(), bytes.data() + bytes.size(), *value) != nullptr;
}

bool CodedInputStream::ReadVarint32(std::uint32_t* value) {
  std::uint64_t wide = 0;
  const bool read = ReadVarint64(&wide);
  *value = static_cast<std::uint32_t>(wide);
  return read;
}

bool CodedInputStream::ReadVarintSizeAsInt(int* value) {
  std::uint64_t wide = 0;
  const bool read = ReadVarint64(&wide) && wide <= largest_int;
  *value = read ? static_cast<int>(wide) : -1;
  return read;
}

std::uint32_t CodedInputStream::ReadTag() {
  ended_cleanly_ = available() == 0 && (position_ != total_limit_ || position_ == limit_);
  std::uint32_t tag = 0;
  return ReadVarint32(&tag) ? tag : 0;
}

void CodedOutputStream::WriteRaw(const void* data, std::int64_t size) {
  const auto* from = static_cast<const char*>(data);
  while (size > 0 && !failed_) {
    if (at_ == end_) {
      void* room = nullptr;
      int room_size = 0;
      failed_ = !out_->Next(&room, &room_size);
      if (failed_) return;
      at_ = static_cast<char*>(room);
      end_ = at_ + room_size;
      lent_ += room_size;
    }
    const auto step = static_cast<std::ptrdiff_t>(std::min<std::int64_t>(size, end_ - at_));
    at_ = std::copy_n(from, step, at_);
    from += step;
    size -= step;
  }
}

void CodedOutputStream::WriteLittleEndian32(std::uint32_t value) {
  write_fixed_width(*this, value);
}

void CodedOutputStream::WriteLittleEndian64(std::uint64_t value) {
  write_fixed_width(*this, value);
}

void CodedOutputStream::WriteVarint64(std::uint64_t value) {
  if (end_ - at_ < static_cast<std::ptrdiff_t>(wire::max_varint_size)) [[unlikely]] {
    return WriteString(wire::encode_varint(value));
  }
  at_ = wire::write_varint(value, at_);
}

std::size_t CodedOutputStream::VarintSize64(std::uint64_t value) {
  return wire::varint_size(value);
}

void CodedOutputStream::Trim() {
  if (at_ != end_) out_->BackUp(static_cast<int>(end_ - at_));
  lent_ -= end_ - at_;
  end_ = at_;
}

int CodedOutputStream::ByteCount() const { return saturated(lent_ - (end_ - at_)); }

}  // namespace onnxmap::proto::io
