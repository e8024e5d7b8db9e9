#pragma once

#include <fcntl.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/delimited_message_util.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

#include "proto/twin/session.hpp"

// Part of program.cpp: every way in and out.
namespace onnxmap::test::TWIN {

/// Protobuf does not say what a message holds after a failure.
inline void note_parse(bool parsed, const pb::Message& message, Session& session) {
  session.note(parsed ? message.SerializeAsString() : "refused");
}

inline std::string content_of(const std::string& file) {
  return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

/// A stream of the program's own, whose blocks have every size.
class UnevenInput : public pb::io::ZeroCopyInputStream {
 public:
  explicit UnevenInput(const std::string& bytes) : bytes_(bytes) {}

  bool Next(const void** data, int* size) override {
    if (position_ == bytes_.size()) return false;
    *data = bytes_.data() + position_;
    *size = static_cast<int>(std::min(most_, bytes_.size() - position_));
    most_ = (most_ * 7 + 1) % 300'007;
    return Skip(*size);
  }
  void BackUp(int count) override { position_ -= static_cast<std::size_t>(count); }
  bool Skip(int count) override {
    position_ += static_cast<std::size_t>(count);
    return true;
  }
  std::int64_t ByteCount() const override { return static_cast<std::int64_t>(position_); }

 private:
  const std::string& bytes_;
  std::size_t position_ = 0;
  std::size_t most_ = 0;
};

inline void parse_from_memory(pb::Message& message, const std::string& bytes, Session& session) {
  const int size = static_cast<int>(bytes.size());
  note_parse(message.ParsePartialFromArray(bytes.data(), size), message, session);
  note_parse(message.ParseFromString(bytes) && message.MergeFromString(bytes), message, session);

  pb::io::ArrayInputStream blocks(bytes.data(), size, 37);
  note_parse(message.ParseFromZeroCopyStream(&blocks), message, session);
  for (const int bound : {size, size / 2}) {
    pb::io::ArrayInputStream bounded(bytes.data(), size);
    note_parse(message.ParseFromBoundedZeroCopyStream(&bounded, bound), message, session);
  }
  for (const int depth : {100, 2}) {
    pb::io::CodedInputStream coded(reinterpret_cast<const pb::uint8*>(bytes.data()), size);
    coded.SetRecursionLimit(depth);
    const bool parsed = message.ParseFromCodedStream(&coded);
    note_parse(parsed, message, session);
    session.note(parsed && coded.ConsumedEntireMessage());
  }
}

inline void parse_from_file(pb::Message& message, const std::string& file, Session& session) {
  std::ifstream whole(file, std::ios::binary);
  const bool parsed = message.ParseFromIstream(&whole);
  note_parse(parsed, message, session);
  if (parsed) session.note(whole.rdstate());

  std::ifstream under(file, std::ios::binary);
  pb::io::IstreamInputStream blocks(&under);
  pb::io::CodedInputStream coded(&blocks);
  coded.SetTotalBytesLimit(INT_MAX);
  const bool consumed = message.ParseFromCodedStream(&coded) && coded.ConsumedEntireMessage();
  note_parse(consumed, message, session);
  if (consumed) session.note(coded.CurrentPosition());

  const int descriptor = ::open(file.c_str(), O_RDONLY);
  if (descriptor < 0) throw std::runtime_error("cannot open " + file);
  const bool read = message.ParseFromFileDescriptor(descriptor);
  note_parse(read, message, session);
  if (read) session.note(::lseek(descriptor, 0, SEEK_CUR));
  pb::io::FileInputStream closing(descriptor);
  session.note(closing.Close());
}

inline void serialize_to_memory(const pb::Message& message, Session& session) {
  std::string text = "before";
  session.note(message.AppendToString(&text));
  session.note(text);
  session.note(message.SerializePartialToString(&text));
  const int size = static_cast<int>(message.ByteSizeLong());
  text.assign(static_cast<std::size_t>(size) + 2, '.');
  session.note(message.SerializeToArray(text.data() + 1, size));
  session.note(text);
  session.note(message.SerializeToArray(text.data(), size - 1));
  std::ostringstream out;
  session.note(message.SerializeToOstream(&out));
  session.note(out.str());
  for (const int room : {size, size / 2}) {
    text.assign(text.size(), '.');
    pb::io::ArrayOutputStream blocks(text.data(), room, 29);
    session.note(message.SerializeToZeroCopyStream(&blocks));
    if (room == size) session.note(text);
  }
}

/// A file of numbers and of three messages, each after its length.
inline void write_sequence(const pb::Message& message, const std::string& file, Session& session) {
  const int descriptor = ::open(file.c_str(), O_WRONLY | O_TRUNC);
  pb::io::FileOutputStream blocks(descriptor);
  blocks.SetCloseOnDelete(true);
  {
    pb::io::CodedOutputStream coded(&blocks);
    coded.WriteLittleEndian32(0x01020304);
    coded.WriteLittleEndian64(5);
    coded.WriteTag(300);
    coded.WriteString("skipped");
    coded.WriteVarint64(message.ByteSizeLong());
    message.SerializeWithCachedSizes(&coded);
    session.note(coded.ByteCount());
    session.note(coded.HadError());
  }
  session.note(pb::util::SerializeDelimitedToZeroCopyStream(message, &blocks));
  session.note(blocks.ByteCount());
  session.note(blocks.Flush());
  session.note(pb::util::SerializeDelimitedToFileDescriptor(message, descriptor));
}

inline void read_sequence(pb::Message& message, const std::string& file, Session& session) {
  std::ifstream in(file, std::ios::binary);
  pb::io::IstreamInputStream blocks(&in);
  {
    pb::io::CodedInputStream coded(&blocks);
    pb::uint32 narrow = 0;
    pb::uint64 wide = 0;
    std::string text;
    session.note(coded.ReadLittleEndian32(&narrow) && coded.ReadLittleEndian64(&wide));
    session.note(narrow + wide + coded.ReadTag());
    session.note(coded.Skip(4) && coded.ReadString(&text, 3) && coded.ReadVarint32(&narrow));
    session.note(text);
    const pb::io::CodedInputStream::Limit outer = coded.PushLimit(static_cast<int>(narrow));
    session.note(coded.BytesUntilLimit());
    note_parse(message.ParseFromCodedStream(&coded), message, session);
    coded.PopLimit(outer);
  }
  for (bool more = true; more;) {
    session.note(blocks.ByteCount());
    bool clean_end = false;
    more = pb::util::ParseDelimitedFromZeroCopyStream(&message, &blocks, &clean_end);
    note_parse(more, message, session);
    session.note(clean_end);
  }
}

inline void transfer(pb::Message& message, const std::string& bytes, const std::string& scratch,
                     Session& session) {
  parse_from_memory(message, bytes, session);
  std::ofstream(scratch, std::ios::binary) << bytes;
  parse_from_file(message, scratch, session);
  if (!message.ParseFromString(bytes)) return;

  serialize_to_memory(message, session);
  write_sequence(message, scratch, session);
  const std::string sequence = content_of(scratch);
  session.note(sequence);
  read_sequence(message, scratch, session);
  std::ofstream(scratch, std::ios::binary) << sequence.substr(0, sequence.size() - 1);
  read_sequence(message, scratch, session);
}

}  // namespace onnxmap::test::TWIN
