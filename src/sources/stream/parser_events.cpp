#include <algorithm>

#include "base/try.hpp"
#include "onnxmap/all_tensors.hpp"
#include "stream/parser.hpp"
#include "views/verify.hpp"
#include "wire/packed.hpp"

namespace onnxmap::stream {

namespace {

constexpr std::size_t largest_chunk = std::size_t{256} << 10U;

bool can_hold_tensors(const AttributeView& attribute) noexcept {
  return attribute.has_t() || attribute.has_g() || attribute.has_sparse_tensor() ||
         !attribute.tensors().empty() || !attribute.graphs().empty() ||
         !attribute.sparse_tensors().empty();
}

ValueRole role_of(const FieldSpec& field) noexcept {
  if (field.name == "input") return ValueRole::input;
  return field.name == "output" ? ValueRole::output : ValueRole::value_info;
}

}  // namespace

/// The record's node, if it has all come, is sound, and has nothing inside to deliver first. Nearly
/// every node is like that, and needs no copy.
std::optional<NodeView> Parser::plain_node(Bytes in) {
  // More than holding it would add, so that the limit refuses the same nodes either way.
  constexpr std::uint64_t overhead = 64;
  const std::uint64_t size = record_.end - offset_;
  const bool is_node = record_.step.field->value.message == MessageType::node;
  if (!is_node || size > in.size() || size + overhead > room()) return std::nullopt;

  const detail::Extent shown = open_.show_child(record_.step, in.first(size), offset_);
  if (detail::find_damage(shown)) return std::nullopt;
  const NodeView node(shown);
  for (const AttributeView attribute : node.attribute()) {
    if (can_hold_tensors(attribute)) return std::nullopt;
  }
  return node;
}

/// Checks the record that has just been held whole, and delivers it if it is an event.
Result<void> Parser::deliver_record() {
  const FieldSpec* field = record_.step.field;
  if (field == nullptr) return {};
  detail::ShortenedCopy& held = open_.held();
  const std::size_t start = held.size() - (offset_ - record_.offset);
  const Bytes body = held.from(held.size() - (record_.end - record_.body));
  if (field->value.type == FieldType::message) {
    const detail::Extent shown = open_.show_child(record_.step, body, record_.body);
    if (const detail::Damage damage = detail::find_damage(shown)) return damaged(shown, damage);
    if (shown.type == MessageType::value_info) {
      Result<void> delivered = handler_->on_value_info(ValueInfoView(shown), role_of(*field));
      held.truncate(start);
      return delivered;
    }
  } else if (field->wire_type() == wire::WireType::varint) {
    const wire::Fault fault = wire::check_packed_varints(body);
    if (fault != wire::Fault::none) return damaged(fault);
  }
  if (open_.innermost().type != MessageType::model) return {};
  return handler_->on_header(ModelView(open_.show_record(held.from(start), record_.offset)));
}

Result<void> Parser::deliver_tensors(const View& holder) {
  if (!open_.innermost().holds_tensors) return {};
  for (const FoundTensor& found : AllTensors(holder)) {
    const StreamedTensor tensor{found.tensor, found.name, payloads_.judge(found.tensor)};
    ONNXMAP_TRY(handler_->on_tensor(tensor));
  }
  payloads_.forget_from(open_.innermost().identity.offset);
  return {};
}

Result<void> Parser::deliver_innermost() {
  const detail::Extent shown = open_.show_innermost();
  ONNXMAP_TRY(deliver_tensors(View(shown)));
  switch (shown.type) {
    case MessageType::tensor: return {};
    case MessageType::node: return handler_->on_node(NodeView(shown));
    case MessageType::function: return handler_->on_function(FunctionView(shown));
    default: return handler_->on_message(View(shown));
  }
}

Result<void> Parser::deliver_root() {
  const View root(open_.show_innermost());
  ONNXMAP_TRY(deliver_tensors(root));
  return handler_->on_end(root, offset_);
}

Result<void> Parser::begin_payload(const wire::Head& head, Bytes& in) {
  const FieldSpec& field = *record_.step.field;
  const auto kind = static_cast<PayloadField>(field.number);
  const std::uint64_t tensor = open_.innermost().identity.offset;
  const auto [tally, fresh] = payloads_.tally(tensor, kind);
  tally_ = tally;
  if (fresh) {
    tally->wanted = handler_->wants_payload({tensor, kind, TensorView(open_.show_innermost())});
    if (kind == PayloadField::raw_data) {
      // An empty record stands in, so that the view knows its storage.
      const std::array stand_in{static_cast<std::byte>(field.tag()), std::byte{0}};
      open_.held().append(stand_in, record_.offset);
    }
  }
  if (head.type != wire::WireType::delimited) return pass_numbers(head, in);

  if (head.value != 0) {
    ++tally->runs;
    tally->offset = offset_;
  }
  if (field.value.type != FieldType::bytes) return {};
  tally->size = 0;
  ++tally->entries;
  return head.value == 0 ? pass_chunk({}) : Result<void>();
}

/// Joins a number that has a record of its own with those that follow it.
Result<void> Parser::pass_numbers(const wire::Head& head, Bytes& in) {
  numbers_.clear();
  const auto add = [this](Bytes number) {
    numbers_.insert(numbers_.end(), number.begin(), number.end());
    ++tally_->runs;
    ++tally_->entries;
  };
  std::uint64_t tag = 0;
  add({detail::read_varint(head.begin, head.body, tag), head.body});
  tally_->offset = offset_ - numbers_.size();

  const Bytes window = within_message(in.first(std::min(in.size(), largest_chunk / 2)));
  consume(in, visit_repeats(*record_.step.field, window, add).size());
  return pass_chunk(numbers_);
}

Result<void> Parser::pass_body(Bytes& in) {
  const Bytes part =
      in.first(std::min<std::uint64_t>({in.size(), record_.end - offset_, largest_chunk}));
  consume(in, part.size());
  const bool ends = offset_ == record_.end;
  const wire::WireType entry = record_.step.field->wire_type();
  if (entry == wire::WireType::varint) {
    tally_->entries += wire::count_packed(part, entry);
    tally_->ragged |= ends && detail::byte_at(&part.back()) >= detail::varint_continues;
  } else if (const std::size_t size = wire::fixed_size(entry); size != 0 && ends) {
    tally_->entries += (record_.end - record_.body) / size;
  }
  return pass_chunk(part);
}

Result<void> Parser::pass_chunk(Bytes bytes) {
  const PayloadChunk chunk{open_.innermost().identity.offset,
                           static_cast<PayloadField>(record_.step.field->number), tally_->size,
                           bytes};
  tally_->size += bytes.size();
  return tally_->wanted ? handler_->on_chunk(chunk) : Result<void>();
}

}  // namespace onnxmap::stream
