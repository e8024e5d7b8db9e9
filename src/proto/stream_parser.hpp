#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "onnxmap/limits.hpp"
#include "onnxmap/proto/streams.hpp"
#include "proto/access.hpp"
#include "proto/parser.hpp"

namespace onnxmap::proto::detail {

/// Parses a stream that cannot be had as one block, and never holds much of it. A message is the
/// merge of its records, so the parser takes those that fit in a window. This class enters a longer
/// message, and reads a longer string or run straight into its field.
class StreamParser {
 public:
  /// It takes no more than `most` bytes.
  StreamParser(io::ZeroCopyInputStream& in, std::uint64_t most) : in_(in), most_(most) {}

  /// The whole stream, if it fits in the window.
  std::optional<Bytes> all_if_short();
  Merged merge(MessageLite& message, const Limits& limits);

 private:
  /// A message or a value that is being read, by its offsets.
  struct Span {
    std::uint64_t record;
    std::uint64_t end;
  };

  /// Gives what is held of the span: `least` bytes or more, unless it or the stream ends first.
  Bytes fill(std::size_t least, Span span);
  void consume(std::size_t count) noexcept;
  /// The next block of the stream, up to `most` bytes of it. Empty at its end.
  Bytes next_block(std::uint64_t most);

  // These give false once there is damage.

  bool fail(wire::Fault fault, std::uint64_t offset) noexcept;
  bool fail_at_the_end(std::uint64_t offset) noexcept;
  bool read_message(MessageLite& message, Span span, std::int32_t depth_left);
  bool read_long_record(MessageLite& message, const wire::Head& head, std::int32_t depth_left);
  bool append_text(std::string& out, Span span);
  bool read_run(MessageLite& message, const Member& member, Span span);

  io::ZeroCopyInputStream& in_;
  std::uint64_t most_;
  Parser parser_{Block{}};
  std::string window_;
  std::size_t consumed_ = 0;    ///< Of the window.
  std::uint64_t position_ = 0;  ///< Of the first byte that is not consumed.
  std::uint64_t taken_ = 0;     ///< From the stream.
  bool has_ended_ = false;
  std::int32_t root_depth_ = 0;
  wire::Fault fault_ = wire::Fault::none;
  std::uint64_t fault_offset_ = 0;
  bool is_cut_short_ = false;
  bool stops_at_end_mark_ = false;
};

}  // namespace onnxmap::proto::detail
