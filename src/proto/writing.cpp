#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <ostream>

#include "base/text.hpp"
#include "onnxmap/proto.hpp"
#include "platform/fresh_memory.hpp"
#include "proto/failure.hpp"
#include "proto/writers.hpp"

// Serializing: one pass measures, and a second writes.
namespace onnxmap::proto {

namespace detail {
namespace {

/// Writes once.
class Serializer {
 public:
  explicit Serializer(const MessageLite& message)
      : message_(message), size_(Measurer::measure(message, &lengths_)) {}

  std::uint64_t size() const noexcept { return size_; }
  void write(io::CodedOutputStream& out) { give_by_table(message_, StreamWriter(out, lengths_)); }
  void write(void* array) { GiveAny()(message_, FlatWriter(static_cast<char*>(array), lengths_)); }

 private:
  const MessageLite& message_;
  LongLengths lengths_;
  std::uint64_t size_;
};

bool was_written(const io::CodedOutputStream& out) {
  return !out.HadError() || fail({ErrorCode::io_error, "cannot write: the stream takes no more"});
}

}  // namespace
}  // namespace detail

std::size_t MessageLite::ByteSizeLong() const {
  const std::uint64_t size = detail::Measurer::measure(*this, nullptr);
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
