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
#include "views/access.hpp"
#include "views/errors.hpp"
#include "views/fetching.hpp"

// Every way into a message. Each gets a block of bytes, and hands it to the parser.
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

Result<void> merge_whole(MessageLite& message, Block block, const Limits& limits = {}) {
  if (block.error) return *block.error;
  return block.unless_changed([&]() -> Result<void> {
    const Damage damage =
        merge_block(message, block, static_cast<std::int32_t>(limits.max_nesting));
    if (damage) return explain_damage(block, message.message_type(), damage, limits);
    return {};
  });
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
    Block block = Access::take_block(in, size);
    if (block.error || size == unbounded || block.bytes.size() == size) {
      return merge_whole(message, std::move(block));
    }
    return short_stream_error(size, block.bytes.size());
  }));
}

Result<void> merge_view(MessageLite& message, const View& view) {
  const onnxmap::detail::Extent& extent = onnxmap::detail::Access::extent(view);
  const onnxmap::detail::Source& source = *extent.source;
  const Document document = onnxmap::detail::Access::document(source.shared_from_this());
  const bool is_read_by_ranges = source.holds_only_structure();
  Block block{.owner = std::make_shared<InputOwner>()};
  block.owner->document = document;
  block.may_share =
      is_read_by_ranges || (onnxmap::detail::input_of(source).region().owner() != nullptr &&
                            onnxmap::detail::input_of(source).region().is_steady());

  ONNXMAP_TRY(onnxmap::detail::fetch_serialized(view));
  for (const Bytes piece : view.serialized()) {
    block.bytes = piece;
    const Damage damage = merge_block(message, block, extent.depth_left);
    if (!damage) continue;
    if (!is_read_by_ranges) return onnxmap::detail::error_for(source, damage);
    return onnxmap::detail::error_at(
        view, ErrorCode::malformed,
        onnxmap::detail::explain(damage.fault, onnxmap::detail::input_of(source).options().limits));
  }
  return {};
}

/// Whether a message's own records stop at a zero tag or at the end of a group. A coded stream
/// takes either for the end of the message.
bool stops_at_end_mark(Bytes message, Damage damage, std::int32_t depth_left) noexcept {
  const std::byte* const end = message.data() + message.size();
  const std::byte* at = message.data();
  wire::Record record;
  for (; at < damage.record; at = record.end) {
    if (wire::read_record(at, end, depth_left, record) != wire::Fault::none) return false;
  }
  if (at != damage.record || at == end) return false;
  const wire::Fault fault = wire::read_head(at, end, record);
  if (fault == wire::Fault::field_zero && record.type == WireType::varint) return true;
  return (fault == wire::Fault::none || fault == wire::Fault::field_zero) &&
         record.type == WireType::group_end;
}

}  // namespace

Block Access::take_block(io::ZeroCopyInputStream& in, std::uint64_t most) {
  Block block;
  in.take_block(most, block);
  return block;
}

Result<bool> Access::is_at_end(io::CodedInputStream& in) {
  if (in.available() != 0) return false;
  in.give_back();
  const Block nothing = take_block(*in.in_, 0);
  if (nothing.error) return *nothing.error;
  return true;
}

Result<std::uint64_t> Access::merge(MessageLite& message, io::CodedInputStream& in) {
  const auto left_before = [&](std::int64_t limit) {
    return limit < 0 ? unbounded - 1 : static_cast<std::uint64_t>(limit - in.position_);
  };
  const std::uint64_t allowed = left_before(in.total_limit_);
  in.give_back();
  in.ended_cleanly_ = false;
  // One byte more shows whether the total limit cuts the message.
  Block block = take_block(*in.in_, std::min(left_before(in.limit_), allowed + 1));
  if (block.error) return *block.error;
  const std::uint64_t size = block.bytes.size();
  in.position_ += static_cast<std::int64_t>(std::min(size, allowed));
  if (size > allowed) {
    return Error(ErrorCode::limit_exceeded,
                 concat("the stream is longer than the ", in.total_limit_,
                        " bytes that were given to SetTotalBytesLimit"));
  }

  const std::int32_t depth =
      std::clamp<std::int32_t>(in.recursion_limit_, 0, onnxmap::detail::highest_nesting_limit);
  ONNXMAP_TRY_SET(const Damage damage, block.unless_changed([&] {
    return Result<Damage>(merge_block(message, block, depth));
  }));
  in.ended_cleanly_ = !damage;
  if (!damage) return size;
  const Limits limits{.max_nesting = static_cast<std::uint32_t>(depth)};
  const Error error = explain_damage(block, message.message_type(), damage, limits);
  if (!stops_at_end_mark(block.bytes, damage, depth)) return error;
  fail(error);  // For a caller who goes on to ask `ConsumedEntireMessage`.
  return size;
}

}  // namespace detail

Result<void> parse(const Input& input, MessageLite& message, const OpenOptions& options) {
  message.Clear();
  return detail::within_memory([&]() -> Result<void> {
    ONNXMAP_TRY_SET(detail::Block block,
                    detail::Block::open(input, options, detail::Caller::asks_for_a_mapping));
    return detail::merge_whole(message, std::move(block), options.limits);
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
