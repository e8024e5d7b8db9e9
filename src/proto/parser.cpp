#include "proto/parser.hpp"

#include <cstddef>
#include <limits>
#include <new>
#include <string>
#include <type_traits>

#include "base/text.hpp"
#include "proto/access.hpp"
#include "proto/editing.hpp"
#include "proto/in_order.hpp"
#include "proto/lists.hpp"
#include "schema/match.hpp"
#include "views/access.hpp"
#include "wire/encode.hpp"
#include "wire/packed.hpp"

namespace onnxmap::proto::detail {

namespace {

/// Smaller weights are copied at once, which costs less than coming back for them.
constexpr std::size_t smallest_deferred = 1024;

/// Protobuf keeps an unknown field's value, and writes it back without any padding.
void append_unknown(std::string& out, const wire::Record& record) {
  if (record.type == WireType::delimited) {
    out += wire::encode_head(record.number, record.value);
    out += onnxmap::detail::as_text(record.payload());
  } else if (record.type != WireType::group_start) {
    out += wire::encode_number(record.number, record.type, record.value);
  } else {
    // It has been read once, so its heads can be taken in a row, whatever their depth.
    for (const std::byte* at = record.begin; at < record.end;) {
      wire::Record part;
      if (wire::read_head(at, record.end, part) != wire::Fault::none) return;
      if (part.type == WireType::group_start || part.type == WireType::group_end) {
        out += wire::encode_varint(onnxmap::detail::make_tag(part.number, part.type));
        at = part.body;
      } else if (wire::read_record(at, record.end, 0, part) == wire::Fault::none) {
        append_unknown(out, part);
        at = part.end;
      } else {
        return;
      }
    }
  }
}

/// Reads an ordinary record of a known field. Gives null for any other, and leaves `at` alone.
ONNXMAP_INLINE inline const Member* read_ordinary(const Layout& layout, const std::byte*& at,
                                                  const std::byte* end, Slot& value) noexcept {
  const std::byte* next = at + 1;
  const unsigned tag = byte_at(at);
  // A tag below 256 that takes two bytes is its own first byte, and then a one.
  if (tag >= varint_continues) {
    if (next == end || byte_at(next) != 1) return nullptr;
    ++next;
  }
  const unsigned place = layout.by_tag[tag];
  if (place == 0 || next == end) return nullptr;
  const Member& member = layout.members[place - 1];
  if (const auto type = static_cast<WireType>(tag & 7U); type == WireType::delimited) {
    next = read_value<WireType::delimited>(next, end, value);
  } else if (type == WireType::varint) {
    next = read_value<WireType::varint>(next, end, value);
    if (!member.spec->admits(value.size)) return nullptr;
  } else if (type == WireType::fixed32) {
    next = read_value<WireType::fixed32>(next, end, value);
  } else {
    return nullptr;
  }
  if (next == nullptr) return nullptr;
  at = next;
  return &member;
}

}  // namespace

bool Stop::is_at_end_mark(Bytes message, std::int32_t levels) const noexcept {
  if (depth_left != levels) return false;
  wire::Head head;
  const wire::Fault found = wire::read_head(record, message.data() + message.size(), head);
  if (found == wire::Fault::field_zero && head.type == WireType::varint) return true;
  return (found == wire::Fault::none || found == wire::Fault::field_zero) &&
         head.type == WireType::group_end;
}

Parser::Parser(const Block& block)
    : owner_(block.owner),
      may_share_(block.may_share),
      may_borrow_(platform::strings_can_borrow()) {
  if (owner_ == nullptr || !owner_->region().is_mapping()) return;
  const onnxmap::detail::Source& source = onnxmap::detail::Access::source(owner_->document());
  pager_.emplace(source, source.root().begin, 0);
}

Stop Parser::merge(MessageLite& message, Bytes bytes, std::int32_t depth_left) {
  readable_end_ = bytes.data() + bytes.size();
  stop_ = {};
  read_generally(message, bytes.data(), readable_end_, depth_left);
  if (pager_) owner_->move_past(bytes);
  return stop_;
}

bool Parser::fail(wire::Fault fault, const std::byte* record, std::int32_t depth_left) noexcept {
  stop_ = {{fault, record}, depth_left};
  return false;
}

bool Parser::read_generally(MessageLite& message, const std::byte* at, const std::byte* end,
                            std::int32_t depth_left) {
  if (depth_left < 0) return fail(wire::Fault::too_deep, at, depth_left);
  const Layout& layout = layout_of(message);
  Open open{message, at, end, depth_left};
  bool sound = true;
  while (sound && open.at != end) {
    const std::byte* const record = open.at;
    Slot value{};
    const Member* member = read_ordinary(layout, open.at, end, value);
    if (member == nullptr) [[unlikely]] {
      sound = read_any(open, layout, member, value);
      if (member == nullptr) continue;
    }
    with_field(message, *member, [&]<class Storage>(Storage& storage) {
      if constexpr (std::is_same_v<Storage, ChildPointer> || std::is_same_v<Storage, ChildList>) {
        sound = store_child(value, *member, open);
      } else if constexpr (std::is_same_v<Storage, StringList>) {
        store_strings(value, *member, record, open);
      } else if constexpr (std::is_same_v<Storage, StringField>) {
        Access::mark(message, *member);
        store_text(storage, value);
      } else if constexpr (std::is_same_v<Storage, RawData>) {
        Access::mark(message, *member);
        store_raw_data(storage, value);
      } else if constexpr (Number<Storage>) {
        Access::mark(message, *member);
        storage = number_in<Storage>(value);
      } else {
        store_numbers(storage, value, *member, open);
      }
    });
  }
  if (layout.type == MessageType::tensor) note_origin(static_cast<TensorProto&>(message));
  return sound;
}

/// Deals with an unknown field or a packed run itself, and otherwise sets `member` and `value`.
bool Parser::read_any(Open& open, const Layout& layout, const Member*& member, Slot& value) {
  wire::Record record;
  wire::Fault fault = wire::read_record(open.at, open.end, open.depth_left, record);
  if (fault != wire::Fault::none) return fail(fault, open.at, open.depth_left);
  open.at = record.end;

  const FieldSpec* const spec = schema::field_of(layout.type, record);
  if (spec == nullptr) {
    append_unknown(*open.message.mutable_unknown_fields(), record);
    return true;
  }
  const Member& found = member_of(layout.type, *spec);
  if (schema::is_packed_run(*spec, record)) {
    fault = add_run(open.message, found, record.payload());
    return fault == wire::Fault::none || fail(fault, record.begin, open.depth_left);
  }
  member = &found;
  value = {record.body, record.value};
  return true;
}

bool Parser::store_child(Slot value, const Member& member, Open& open) {
  static constexpr auto ways_to_add = for_each_type([]<MessageType Type>() {
    if constexpr (is_numerous(Type)) return &Parser::add_numerous<Type>;
    return static_cast<decltype(&Parser::add_numerous<MessageType::node>)>(nullptr);
  });
  reach(value.data);
  const MessageType type = member.spec->value.message;
  if (const auto way = ways_to_add[static_cast<std::size_t>(type)]; way && member.is_list()) {
    auto& list = field<ChildList>(open.message, member);
    if (list.size() == list.held())
      return (this->*way)(list, member.spec->short_tag(), value, open);
  }
  return read_generally(add_child(open.message, member), value.data, value.data + value.size,
                        open.depth_left - 1);
}

void Parser::store_text(StringField& text, Slot value) {
  if (text.exists()) {
    *text.edit() = onnxmap::detail::as_text(bytes_in(value));
  } else {
    Access::set_carved(text, carve_string(value));
  }
}

void Parser::store_raw_data(RawData& bytes, Slot value) {
  const Bytes run = bytes_in(value);
  // A short string holds its bytes itself, so it must be aligned as protobuf's is.
  const bool is_carved = run.size() < smallest_deferred && Access::is_unused(bytes);
  if (void* const memory = is_carved ? pool_.take_aligned(sizeof(std::string)) : nullptr) {
    Access::set_carved(Access::text_field(bytes), carve_string(value, memory));
  } else if (stays_in_place(run, false)) {
    Access::defer(bytes, run, owner_);
  } else {
    copy_text(Access::emptied(bytes), run, owner_.get());
  }
}

void Parser::store_strings(Slot value, const Member& member, const std::byte* record, Open& open) {
  auto& list = field<PointerList>(open.message, member);
  const unsigned tag = member.spec->short_tag();
  if (list.items == nullptr) {
    const std::byte* const after = take_strings(list, tag, record, open.end);
    if (after != record) {
      open.at = after;
      return;
    }
  }
  for (const std::byte* next = open.at; next != nullptr;
       next = read_tagged<WireType::delimited>(next, open.end, tag, value)) {
    open.at = next;
    const std::string_view text = onnxmap::detail::as_text(bytes_in(value));
    if (list.size() != list.held()) {
      add_text(open.message, member) = text;
    } else {
      list.make_room();
      list.push(new std::string(text));
    }
  }
}

/// Also takes the records of the same list that follow at once, as nearly all of a list does.
template <Number T>
void Parser::store_numbers(RepeatedField<T>& numbers, Slot value, const Member& member,
                           Open& open) {
  numbers.Add(number_in<T>(value));
  // The list's state is kept in locals, as far as its room goes.
  const unsigned tag = member.spec->short_tag();
  const std::byte* const end = open.end;
  const std::byte* at = open.at;
  T* const first = numbers.mutable_data();
  T* next = first + numbers.size();
  for (T* const full = first + numbers.Capacity(); next != full;) {
    const std::byte* const after = read_tagged<wire_type_of<T>>(at, end, tag, value);
    if (after == nullptr) break;
    *next++ = number_in<T>(value);
    at = after;
  }
  Access::list(numbers).head().size = static_cast<int>(next - first);
  open.at = at;
}

wire::Fault Parser::add_run(MessageLite& message, const Member& member, Bytes bytes) {
  const WireType type = member.spec->wire_type();
  const bool is_varints = type == WireType::varint;
  const wire::Fault fault = is_varints                           ? wire::check_packed_varints(bytes)
                            : bytes.size() % member.width() != 0 ? wire::Fault::ragged_run
                                                                 : wire::Fault::none;
  if (fault != wire::Fault::none || bytes.empty()) return fault;

  const Run run{bytes, wire::count_packed(bytes, type), member.width(), is_varints};
  auto& list = field<NumberList>(message, member);
  if (run.count > static_cast<std::size_t>(std::numeric_limits<int>::max() - list.size())) {
    throw std::bad_array_new_length();
  }
  const bool is_weights = member.spec->label == Label::packed;
  if (is_weights && list.items == nullptr && stays_in_place(bytes, is_varints)) {
    defer(list, run, owner_);
  } else {
    run.decode(list.add(static_cast<int>(run.count), run.width), run.count, owner_.get());
  }
  return wire::Fault::none;
}

bool Parser::stays_in_place(Bytes weights, bool was_read) {
  if (weights.size() < smallest_deferred || !may_share_) return false;
  if (pager_ && !was_read && std::ssize(weights) >= onnxmap::detail::long_skip) {
    pager_->skipped_to(weights.data() + weights.size());
  }
  return true;
}

void Parser::note_origin(TensorProto& tensor) const {
  if (tensor.external_data_size() != 0 && owner_ != nullptr) set_origin(tensor, owner_);
}

}  // namespace onnxmap::proto::detail
