#include "stream/parser.hpp"

#include <algorithm>
#include <utility>

#include "base/try.hpp"
#include "schema/match.hpp"
#include "schema/tensor_holders.hpp"
#include "wire/packed.hpp"

namespace onnxmap::stream {

using wire::Fault;
using wire::WireType;

Parser::Parser(StreamHandler& handler, const detail::Origin& origin, const StreamOptions& options)
    : handler_(&handler),
      name_(origin.given_path),
      limits_(options.open.limits),
      // The length of a held message must fit five bytes.
      max_record_(std::min(options.limits.max_record, std::uint64_t{1} << 34U)),
      open_(options.message_type, origin, options.open, max_record_) {}

Result<void> Parser::push(Bytes in) {
  while (!in.empty()) {
    Result<void> step = offset_ >= record_.end ? take_head(in)
                        : tally_ != nullptr    ? pass_body(in)
                                               : hold_body(in);
    while (step && offset_ == open_.innermost().end) step = close_message();
    if (!step) return step;
  }
  return {};
}

void Parser::consume(Bytes& in, std::size_t size) noexcept {
  in = in.subspan(size);
  offset_ += size;
}

Bytes Parser::within_message(Bytes in) const noexcept {
  return in.first(std::min<std::uint64_t>(in.size(), open_.innermost().end - offset_));
}

std::uint64_t Parser::room() const noexcept {
  return max_record_ - std::min(max_record_, footprint());
}

Result<void> Parser::take_head(Bytes& in) {
  Bytes window = within_message(in);
  const std::size_t earlier = std::exchange(partial_size_, 0);
  if (earlier != 0) {
    const std::size_t more = std::min(window.size(), partial_.size() - earlier);
    std::copy_n(window.data(), more, partial_.data() + earlier);
    window = Bytes(partial_).first(earlier + more);
  }
  wire::Head head;
  const Fault fault = wire::read_head(window.data(), window.data() + window.size(), head);
  const Level& level = open_.innermost();
  if (groups_.empty()) {
    record_ = {open_.next_step(schema::field_numbered(level.type, head.number)), offset_ - earlier};
    if (level.step.field == nullptr) outermost_ = record_;
  }
  if (fault == Fault::cut && window.size() - earlier < level.end - offset_) {
    if (earlier == 0) std::ranges::copy(window, partial_.begin());
    partial_size_ = window.size();
    consume(in, window.size() - earlier);
    return {};
  }
  if (fault != Fault::none) {
    Error error = damaged(fault);
    // Padding starts with its record, so it is all still to be taken.
    if (fault == Fault::field_zero && record_.offset == offset_) refusal_ = Refusal::zeros;
    return error;
  }

  consume(in, static_cast<std::size_t>(head.body - head.begin) - earlier);
  const std::uint64_t length = head.type == WireType::delimited ? head.value : 0;
  if (length >= level.end - offset_ && level.step.field == nullptr) {
    return cut_short("a record says that it is longer than any stream");
  }
  if (length > level.end - offset_) return damaged(groups_.empty() ? Fault::overrun : Fault::cut);
  record_.body = offset_;
  record_.end = offset_ + length;
  if (level.step.field == nullptr && groups_.empty()) outermost_ = record_;
  tally_ = nullptr;
  return begin_record(head, in);
}

Result<void> Parser::begin_record(const wire::Head& head, Bytes& in) {
  if (!groups_.empty() || head.type == WireType::group_start || head.type == WireType::group_end) {
    return follow_group(head);
  }
  const Level& level = open_.innermost();
  const FieldSpec* field = schema::field_of(level.type, head);
  if (field == nullptr) {
    record_.step = {};
    return hold_head(head);
  }
  open_.count_record(*field);
  const std::size_t entry_size = wire::fixed_size(field->wire_type());
  if (schema::is_packed_run(*field, head) && entry_size != 0 && head.value % entry_size != 0) {
    return damaged(Fault::ragged_run);
  }
  if (room() < wire::max_head_size) return too_large();
  if (schema::is_payload(level.type, *field)) return begin_payload(head, in);

  if (schema::leads_to_tensors(*field)) {
    if (level.depth_left == 0) {
      return damaged(Fault::too_deep, {name_, open_.path_to(record_.step), offset_});
    }
    if (const std::optional<NodeView> node = plain_node(in)) {
      consume(in, head.value);
      return handler_->on_node(*node);
    }
    open_.open(record_.step, head, offset_);
    record_.end = offset_;
    return {};
  }
  ONNXMAP_TRY(hold_head(head));
  if (field->is_list() && head.type != WireType::delimited) hold_repeats(*field, in);
  return offset_ >= record_.end ? deliver_record() : Result<void>();
}

Result<void> Parser::follow_group(const wire::Head& head) {
  if (head.type == WireType::group_start) {
    if (std::cmp_greater_equal(groups_.size(), open_.innermost().depth_left)) {
      return damaged(Fault::too_deep, {name_, open_.path_to({}), record_.offset});
    }
    groups_.push_back(head.number);
  } else if (head.type == WireType::group_end) {
    if (groups_.empty() || groups_.back() != head.number) return damaged(Fault::stray_group_end);
    groups_.pop_back();
  }
  return hold_head(head);
}

Result<void> Parser::hold_head(const wire::Head& head) {
  const Bytes bytes(head.begin, head.body);
  if (record_.end - offset_ + bytes.size() > room()) return too_large();
  open_.held().append(bytes, offset_ - bytes.size());
  return {};
}

/// Takes at once the numbers of the same list that follow, each in a record of its own.
void Parser::hold_repeats(const FieldSpec& field, Bytes& in) {
  Bytes window = within_message(in);
  const std::uint64_t spare = std::max<std::uint64_t>(room(), wire::max_head_size);
  window = window.first(std::min<std::uint64_t>(window.size(), spare - wire::max_head_size));
  const Bytes repeats = visit_repeats(field, window, [](Bytes /*number*/) {});
  open_.held().append(repeats, offset_);
  consume(in, repeats.size());
}

Result<void> Parser::hold_body(Bytes& in) {
  const Bytes part = in.first(std::min<std::uint64_t>(in.size(), record_.end - offset_));
  open_.held().append(part, offset_);
  consume(in, part.size());
  return offset_ == record_.end && groups_.empty() ? deliver_record() : Result<void>();
}

Result<void> Parser::close_message() {
  if (!groups_.empty()) return damaged(Fault::cut);
  if (!open_.innermost().delivered_singly) {
    open_.close_and_keep();
    return {};
  }
  Result<void> delivered = deliver_innermost();
  open_.close_and_drop();
  return delivered;
}

}  // namespace onnxmap::stream
