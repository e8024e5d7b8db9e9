#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <istream>
#include <limits>
#include <memory>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/proto/bridge.hpp"
#include "onnxmap/reflection.hpp"
#include "open/input.hpp"
#include "platform/path.hpp"
#include "proto/access.hpp"
#include "proto/block.hpp"
#include "proto/failure.hpp"
#include "proto/parser.hpp"
#include "proto/stream_parser.hpp"
#include "views/access.hpp"
#include "views/errors.hpp"
#include "views/fetching.hpp"

// Every way into a message. Each gets a block of bytes for the parser, or else reads its stream.
namespace onnxmap::proto {

namespace detail {
namespace {

using onnxmap::detail::concat;
using onnxmap::detail::Damage;

constexpr std::uint64_t unbounded = std::numeric_limits<std::uint64_t>::max();

/// Has the core's reader look at the same bytes, since it can say where the damage is, and what
/// the file is instead.
Error explain_damage(const Block& block, MessageType type, Damage damage, const Limits& limits) {
  const Result<Document> again = Document::open(Memory{block.bytes}, type, {.limits = limits});
  Error error(ErrorCode::malformed, onnxmap::detail::explain(damage.fault, limits),
              {.offset = static_cast<std::uint64_t>(damage.record - block.bytes.data())});
  if (again) {
    error = onnxmap::detail::error_for(onnxmap::detail::Access::source(*again), damage);
  } else if (again.error().code() != ErrorCode::no_graph) {
    error = again.error();
  }
  const Document* const document = block.document();
  if (document == nullptr) return error;
  return {error.code(),
          error.reason(),
          {platform::path_text(document->path()), error.field_path(), error.offset()}};
}

Merged merge_block(MessageLite& message, const Block& block, const Limits& limits) {
  Merged merged{.size = block.bytes.size(), .error = block.error};
  if (merged.error) return merged;
  const Result<void> sound = block.unless_changed([&]() -> Result<void> {
    const auto depth = static_cast<std::int32_t>(limits.max_nesting);
    const Stop stop = Parser(block).merge(message, block.bytes, depth);
    if (!stop) return {};
    merged.stops_at_end_mark = stop.is_at_end_mark(block.bytes, depth);
    return explain_damage(block, message.message_type(), stop, limits);
  });
  if (!sound) merged.error = sound.error();
  return merged;
}

Result<void> merge_whole(MessageLite& message, const Block& block, const Limits& limits = {}) {
  const Merged merged = merge_block(message, block, limits);
  return merged.error ? *merged.error : Result<void>();
}

bool merge_array(MessageLite& message, const void* data, std::int64_t size) {
  if (size < 0) return fail({ErrorCode::invalid_argument, "the size is negative"});
  const Bytes bytes(static_cast<const std::byte*>(data), static_cast<std::size_t>(size));
  return succeeded(within_memory([&] { return merge_whole(message, {.bytes = bytes}); }));
}

Error short_stream_error(std::uint64_t wanted, std::uint64_t found) {
  return {ErrorCode::truncated,
          concat("the stream is cut short: expected ", wanted, " bytes, found ", found)};
}

bool merge_stream(MessageLite& message, io::ZeroCopyInputStream& in, std::uint64_t size) {
  return succeeded(within_memory([&]() -> Result<void> {
    const Merged merged = Access::merge(message, in, size, {});
    if (merged.error) return *merged.error;
    if (size != unbounded && merged.size != size) return short_stream_error(size, merged.size);
    return {};
  }));
}

Result<void> merge_view(MessageLite& message, const View& view) {
  const onnxmap::detail::Extent& extent = onnxmap::detail::Access::extent(view);
  const onnxmap::detail::Source& source = *extent.source;
  const Document document = onnxmap::detail::Access::document(source.shared_from_this());
  const bool is_read_by_ranges = source.holds_only_structure();
  Block block{.owner = std::make_shared<InputOwner>(document)};
  const onnxmap::io::Region& region = block.owner->region();
  block.may_share = is_read_by_ranges || (region.owner() != nullptr && region.is_steady());

  ONNXMAP_TRY(onnxmap::detail::fetch_serialized(view));
  for (const Bytes piece : view.serialized()) {
    const Damage damage = Parser(block).merge(message, piece, extent.depth_left);
    if (!damage) continue;
    if (!is_read_by_ranges) return onnxmap::detail::error_for(source, damage);
    return onnxmap::detail::error_at(
        view, ErrorCode::malformed,
        onnxmap::detail::explain(damage.fault, onnxmap::detail::input_of(source).options().limits));
  }
  return {};
}

}  // namespace

Merged Access::merge(MessageLite& message, io::ZeroCopyInputStream& in, std::uint64_t most,
                     const Limits& limits) {
  Merged merged;
  if (Block block; in.take_block(most, block)) {
    merged = merge_block(message, block, limits);
  } else {
    StreamParser stream(in, most);
    const std::optional<Bytes> whole = stream.all_if_short();
    merged =
        whole ? merge_block(message, {.bytes = *whole}, limits) : stream.merge(message, limits);
  }
  if (in.error_number() == 0) return merged;
  return {.size = merged.size, .error = stream_error(in.error_number(), "cannot read")};
}

Result<bool> Access::is_at_end(io::CodedInputStream& in) {
  if (in.available() != 0) return false;
  if (const int error = in.in_->error_number()) return stream_error(error, "cannot read");
  return true;
}

Result<std::uint64_t> Access::merge(MessageLite& message, io::CodedInputStream& in) {
  const auto left_before = [&](std::int64_t limit) {
    return limit < 0 ? unbounded - 1 : static_cast<std::uint64_t>(limit - in.position_);
  };
  const std::uint64_t allowed = left_before(in.total_limit_);
  in.give_back();
  in.ended_cleanly_ = false;
  const Limits limits{.max_nesting = static_cast<std::uint32_t>(std::clamp<int>(
                          in.recursion_limit_, 0, onnxmap::detail::highest_nesting_limit))};
  // One byte more shows whether the total limit cuts the message.
  const auto [size, error, stops_at_end_mark] =
      merge(message, *in.in_, std::min(left_before(in.limit_), allowed + 1), limits);
  in.position_ += static_cast<std::int64_t>(std::min(size, allowed));
  if (size > allowed) {
    return Error(ErrorCode::limit_exceeded,
                 concat("the stream is longer than the ", in.total_limit_,
                        " bytes that were given to SetTotalBytesLimit"));
  }

  in.ended_cleanly_ = !error;
  if (error && !stops_at_end_mark) return *error;
  if (error) fail(*error);  // For a caller who goes on to ask `ConsumedEntireMessage`.
  return size;
}

}  // namespace detail

Result<void> parse(const Input& input, MessageLite& message, const OpenOptions& options) {
  message.Clear();
  return detail::within_memory([&]() -> Result<void> {
    ONNXMAP_TRY_SET(const detail::Block block,
                    detail::Block::open(input, options, detail::Caller::asks_for_a_mapping));
    return detail::merge_whole(message, block, options.limits);
  });
}

Result<void> parse(const View& view, MessageLite& message) {
  if (view.message_type() != message.message_type()) {
    return Error(ErrorCode::type_mismatch,
                 onnxmap::detail::concat("the view is of a ", name_of(view.message_type()),
                                         ", not of a ", name_of(message.message_type())));
  }
  message.Clear();
  if (!view.exists()) return {};
  if (onnxmap::detail::Access::extent(view).source->is_streamed()) {
    return Error(ErrorCode::streamed, "the view is from a stream, and does not hold its weights");
  }
  return detail::within_memory([&] {
    return onnxmap::detail::unless_changed(view, [&] { return detail::merge_view(message, view); });
  });
}

bool MessageLite::ParseFromFile(const std::string& path) {
  return detail::succeeded(parse(std::filesystem::path(path), *this));
}

bool MessageLite::ParseFromFileDescriptor(int descriptor) {
  io::FileInputStream in(descriptor);
  return ParseFromZeroCopyStream(&in);
}

bool MessageLite::ParseFromIstream(std::istream* in) {
  if (in->fail() && !in->eof()) {
    Clear();
    return detail::fail({ErrorCode::io_error, "the stream is not open, or has already failed"});
  }
  io::IstreamInputStream stream(in);
  return ParseFromZeroCopyStream(&stream);
}

bool MessageLite::ParseFromArray(const void* data, std::int64_t size) {
  Clear();
  return detail::merge_array(*this, data, size);
}

bool MessageLite::MergeFromString(const std::string& bytes) {
  return detail::merge_array(*this, bytes.data(), std::ssize(bytes));
}

bool MessageLite::ParseFromZeroCopyStream(io::ZeroCopyInputStream* in) {
  Clear();
  return detail::merge_stream(*this, *in, detail::unbounded);
}

bool MessageLite::ParseFromBoundedZeroCopyStream(io::ZeroCopyInputStream* in, std::int64_t size) {
  Clear();
  return MergeFromBoundedZeroCopyStream(in, size);
}

bool MessageLite::MergeFromBoundedZeroCopyStream(io::ZeroCopyInputStream* in, std::int64_t size) {
  if (size < 0) return detail::fail({ErrorCode::invalid_argument, "the size is negative"});
  return detail::merge_stream(*this, *in, static_cast<std::uint64_t>(size));
}

bool MessageLite::ParseFromCodedStream(io::CodedInputStream* in) {
  Clear();
  return MergeFromCodedStream(in);
}

bool MessageLite::MergeFromCodedStream(io::CodedInputStream* in) {
  return detail::succeeded(
      detail::within_memory([&] { return detail::Access::merge(*this, *in); }));
}

bool util::ParseDelimitedFromCodedStream(MessageLite* message, io::CodedInputStream* in,
                                         bool* clean_end) {
  const Result<bool> is_at_end = detail::Access::is_at_end(*in);
  if (clean_end != nullptr) *clean_end = is_at_end.value_or(false);
  if (!detail::succeeded(is_at_end)) return false;
  std::uint64_t size = 0;
  if (!in->ReadVarint64(&size) || size > std::numeric_limits<std::int64_t>::max()) {
    return detail::fail({ErrorCode::truncated, *is_at_end
                                                   ? "the stream has no more messages"
                                                   : "a message's length is cut short or damaged"});
  }
  const io::CodedInputStream::Limit outer = in->PushLimit(static_cast<std::int64_t>(size));
  const Result<std::uint64_t> found =
      detail::within_memory([&] { return detail::Access::merge(*message, *in); });
  const bool is_whole = in->ConsumedEntireMessage();
  in->PopLimit(outer);
  if (!detail::succeeded(found) || !is_whole) return false;
  return *found == size || detail::fail(detail::short_stream_error(size, *found));
}

bool util::ParseDelimitedFromZeroCopyStream(MessageLite* message, io::ZeroCopyInputStream* in,
                                            bool* clean_end) {
  io::CodedInputStream coded(in);
  return ParseDelimitedFromCodedStream(message, &coded, clean_end);
}

}  // namespace onnxmap::proto
