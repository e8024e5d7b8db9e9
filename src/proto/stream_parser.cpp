#include "proto/stream_parser.hpp"

#include <algorithm>
#include <new>
#include <span>

#include "base/text.hpp"
#include "proto/editing.hpp"
#include "schema/match.hpp"
#include "views/errors.hpp"
#include "views/identify.hpp"
#include "wire/encode.hpp"

namespace onnxmap::proto::detail {

namespace {

/// A record of up to this size is parsed in the window, which holds twice as much.
constexpr std::size_t least_window = std::size_t{64} << 10U;

/// A stream may claim any length, so room for it is made in steps, as bytes really come. The steps
/// divide the length, so that the last one copies only a small part.
std::uint64_t room_for(std::uint64_t claimed, std::uint64_t needed) noexcept {
  constexpr std::uint64_t taken_on_trust = std::uint64_t{64} << 20U;
  constexpr std::uint64_t step = 16;
  while (claimed > taken_on_trust && claimed / step >= needed) claimed /= step;
  return claimed;
}

/// As far as the last number that ends in the bytes.
Bytes whole_numbers(Bytes bytes, const Member& member) noexcept {
  std::size_t size = bytes.size();
  if (member.spec->wire_type() != WireType::varint)
    return bytes.first(size - size % member.width());
  while (size != 0 &&
         onnxmap::detail::byte_at(&bytes[size - 1]) >= onnxmap::detail::varint_continues) {
    --size;
  }
  return bytes.first(size);
}

}  // namespace

Bytes StreamParser::next_block(std::uint64_t most) {
  const void* data = nullptr;
  int size = 0;
  most = std::min(most, most_ - taken_);
  while (size == 0 && !has_ended_) has_ended_ = most == 0 || !in_.Next(&data, &size);
  if (has_ended_) return {};
  const auto wanted = static_cast<int>(std::min(static_cast<std::uint64_t>(size), most));
  if (wanted != size) in_.BackUp(size - wanted);
  taken_ += static_cast<std::uint64_t>(wanted);
  return {static_cast<const std::byte*>(data), static_cast<std::size_t>(wanted)};
}

Bytes StreamParser::fill(std::size_t least, Span span) {
  const std::uint64_t left = span.end - position_;
  if (window_.size() - consumed_ < std::min<std::uint64_t>(least, left)) {
    window_.erase(0, std::exchange(consumed_, 0));
    while (window_.size() < 2 * least && !has_ended_) {
      window_ += onnxmap::detail::as_text(next_block(2 * least - window_.size()));
    }
  }
  const Bytes held = std::as_bytes(std::span(window_)).subspan(consumed_);
  return held.first(static_cast<std::size_t>(std::min<std::uint64_t>(held.size(), left)));
}

void StreamParser::consume(std::size_t count) noexcept {
  consumed_ += count;
  position_ += count;
}

std::optional<Bytes> StreamParser::all_if_short() {
  const Bytes held = fill(least_window, {0, most_});
  return has_ended_ || held.size() == most_ ? std::optional(held) : std::nullopt;
}

Merged StreamParser::merge(MessageLite& message, const Limits& limits) {
  const Bytes held = fill(least_window, {0, most_});
  const std::string start(
      onnxmap::detail::as_text(held).substr(0, onnxmap::detail::identifying_size));
  root_depth_ = static_cast<std::int32_t>(limits.max_nesting);
  if (read_message(message, {0, most_}, root_depth_)) return {.size = taken_};

  const std::optional<Error> other_format =
      onnxmap::detail::identify(std::as_bytes(std::span(start)), message.message_type(), {});
  if (other_format) return {taken_, other_format, stops_at_end_mark_};
  if (is_cut_short_) {
    return {taken_,
            Error(ErrorCode::truncated,
                  onnxmap::detail::concat("the stream is cut short after ", taken_, " bytes"),
                  {.offset = fault_offset_})};
  }
  const bool is_too_deep = fault_ == wire::Fault::too_deep;
  return {taken_,
          Error(is_too_deep ? ErrorCode::limit_exceeded : ErrorCode::malformed,
                onnxmap::detail::explain(fault_, limits), {.offset = fault_offset_}),
          stops_at_end_mark_};
}

bool StreamParser::fail_at_the_end(std::uint64_t offset) noexcept {
  is_cut_short_ = true;
  return fail(wire::Fault::overrun, offset);
}

bool StreamParser::fail(wire::Fault fault, std::uint64_t offset) noexcept {
  fault_ = fault;
  fault_offset_ = offset;
  return false;
}

bool StreamParser::read_message(MessageLite& message, Span span, std::int32_t depth_left) {
  for (std::size_t least = least_window; position_ != span.end;) {
    const Bytes held = fill(least, span);
    if (held.empty()) return depth_left == root_depth_ || fail_at_the_end(span.record);
    const bool has_more = held.size() != span.end - position_;
    const Stop stop = parser_.merge(message, held, depth_left);
    const auto whole = stop ? static_cast<std::size_t>(stop.record - held.data()) : held.size();
    consume(whole);
    const bool is_unfinished = stop.fault == wire::Fault::cut || stop.fault == wire::Fault::overrun;
    const bool needs_more = has_more && is_unfinished && stop.depth_left == depth_left;
    if (stop && !needs_more) {
      stops_at_end_mark_ = stop.is_at_end_mark(held, root_depth_);
      return fail(stop.fault, position_);
    }
    if (needs_more && held.size() < least) return fail_at_the_end(position_);
    if (whole != 0) {
      least = least_window;
      continue;
    }
    wire::Head head;
    wire::read_head(held.data(), held.data() + held.size(), head);
    if (head.type != WireType::delimited) {
      least = 2 * held.size();  // A group tells no length, so it must fit in the window.
    } else if (head.value >
               span.end - position_ - static_cast<std::size_t>(head.body - head.begin)) {
      return fail(wire::Fault::overrun, position_);
    } else if (!read_long_record(message, head, depth_left)) {
      return false;
    }
  }
  return true;
}

bool StreamParser::read_long_record(MessageLite& message, const wire::Head& head,
                                    std::int32_t depth_left) {
  const std::uint64_t record = position_;
  consume(static_cast<std::size_t>(head.body - head.begin));
  const Span span{record, position_ + head.value};
  const MessageType type = message.message_type();
  const FieldSpec* const spec = schema::field_of(type, head);
  if (spec == nullptr) {
    return append_text(
        *message.mutable_unknown_fields() += wire::encode_head(head.number, head.value), span);
  }
  const Member& member = member_of(type, *spec);
  if (schema::is_packed_run(*spec, head)) return read_run(message, member, span);
  if (spec->value.type != FieldType::message) return append_text(add_text(message, member), span);
  return read_message(add_child(message, member), span, depth_left - 1);
}

bool StreamParser::append_text(std::string& out, Span span) {
  if (span.end - position_ > out.max_size() - out.size())
    return fail(wire::Fault::overrun, span.record);
  const std::uint64_t claimed = out.size() + (span.end - position_);
  while (position_ != span.end) {
    Bytes piece = fill(0, span);
    consume(piece.size());
    if (piece.empty()) {
      piece = next_block(span.end - position_);
      position_ += piece.size();
    }
    if (piece.empty()) return fail_at_the_end(span.record);
    if (piece.size() > out.capacity() - out.size()) {
      out.reserve(static_cast<std::size_t>(room_for(claimed, out.size() + piece.size())));
    }
    append_piece(out, piece);
  }
  return true;
}

bool StreamParser::read_run(MessageLite& message, const Member& member, Span span) {
  while (position_ != span.end) {
    const Bytes held = fill(least_window, span);
    const bool is_last = held.size() == span.end - position_;
    if (!is_last && held.size() < least_window) return fail_at_the_end(span.record);
    const Bytes whole = is_last ? held : whole_numbers(held, member);
    const wire::Fault fault =
        whole.empty() ? wire::Fault::overlong_varint : parser_.add_run(message, member, whole);
    if (fault != wire::Fault::none) return fail(fault, span.record);
    consume(whole.size());
  }
  return true;
}

}  // namespace onnxmap::proto::detail
