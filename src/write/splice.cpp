
#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "onnxmap/reflection.hpp"
#include "open/input.hpp"
#include "schema/match.hpp"
#include "views/access.hpp"
#include "views/records.hpp"
#include "wire/encode.hpp"
#include "write/edits.hpp"
#include "write/outline.hpp"
#include "write/padding.hpp"

namespace onnxmap::write {

namespace {

using detail::Access;
using detail::Extent;

template <class Number>
std::uint64_t wire_bits(Number number) noexcept {
  if constexpr (std::is_same_v<Number, float>) {
    return std::bit_cast<std::uint32_t>(number);
  } else if constexpr (std::is_same_v<Number, double>) {
    return std::bit_cast<std::uint64_t>(number);
  } else {
    return static_cast<std::uint64_t>(number);
  }
}

/// The records of a list of numbers, with its insertions and replacements but not what is added
/// after it. They are packed if the schema says so.
std::string edited_numbers(const MessageView& message, const FieldSpec& list,
                           const FieldEdit& edit) {
  const bool packed = list.label == detail::Label::packed;
  const std::size_t tag_size = wire::varint_size(detail::make_tag(list.number, list.wire_type()));
  std::string out;
  const auto add = [&](std::string_view record) { out += record.substr(packed ? tag_size : 0); };

  std::uint64_t index = 0;
  // Adds what the edits put at the next index, and tells whether that replaces its element.
  const auto add_edits = [&] {
    const auto at = edit.elements.find(index++);
    if (at == edit.elements.end()) return false;
    const auto& [inserted, replacement] = at->second;
    for (const NewValue& value : inserted) add(std::get<std::string>(value));
    if (replacement) add(std::get<std::string>(*replacement));
    return replacement.has_value();
  };

  const Field field =
      fields_of(message.message_type())[schema::position_of(message.message_type(), list)];
  const auto add_all = [&]<class Number>(Number /*of_the_type*/) {
    // A list of any other type reads as empty.
    for (const Number number : message.list<Number>(field)) {
      if (!add_edits()) add(wire::encode_number(list.number, list.wire_type(), wire_bits(number)));
    }
  };
  add_all(std::int32_t{});
  add_all(std::int64_t{});
  add_all(std::uint64_t{});
  add_all(float{});
  add_all(double{});
  add_edits();
  return packed ? wire::encode_delimited(list.number, out) : out;
}

/// Whether a message that is this one, or lies inside it, starts at a key of the ordered container.
template <class Starts>
bool any_within(const Starts& starts, const Extent& message) {
  return std::ranges::any_of(detail::EachPiece(message), [&](Bytes piece) {
    return starts.lower_bound(piece.data()) != starts.upper_bound(piece.data() + piece.size());
  });
}

/// What changes in a message and below it. Once anything moves, all padding has to follow.
struct Changes {
  bool reach(const Extent& message) const {
    return any_within(edits, message) || any_within(padded.starts, message);
  }

  const MessageEdit& of(const Extent& message) const {
    static const MessageEdit none;
    const auto found = edits.find(message.begin);
    return found != edits.end() ? found->second : none;
  }

  const EditMap& edits;
  PaddedTensors padded;
};

/// Outlines the content of one message that changes. The pieces of a merged one are joined.
class MessageSplicer {
 public:
  MessageSplicer(Outline& outline, const Changes& changes, const Extent& message)
      : outline_(outline),
        changes_(changes),
        message_(message),
        view_(message),
        edit_(changes.of(message)),
        alignment_(edit_.alignment) {
    if (!alignment_ && changes.padded.starts.contains(message.begin)) {
      alignment_ = changes.padded.alignment;
    }
  }

  void run() {
    detail::Records records(message_);
    for (wire::Record record; records.next(record);) {
      if (const FieldSpec* field = schema::field_of(message_.type, record)) {
        take_known(*field, record);
      } else if (!alignment_ || edit_.pads_unseen ||
                 !is_padding({.number = record.number,
                              .wire_type = static_cast<std::uint8_t>(record.type),
                              .payload = record.payload()})) {
        add_absent_fields_below(record.number);
        copy(record);
      }
    }
    for (const auto& [number, edit] : edit_.fields) add_new_values(number, edit);
  }

 private:
  detail::Slot slot_of(const FieldSpec& field) const noexcept {
    return Access::slot(view_, schema::position_of(message_.type, field));
  }

  /// New values go where the field first stood if they replace it, and else after its last record.
  void take_known(const FieldSpec& field, const wire::Record& record) {
    const auto edit = edit_.fields.find(field.number);
    const bool edited = edit != edit_.fields.end();
    add_absent_fields_below(field.number);
    if (edited && edit->second.cleared) return add_new_values(field.number, edit->second);

    if (!edited) return keep(field, record);

    const std::uint64_t index = records_seen_[field.number]++;
    if (is_rewritten_whole(field, edit->second)) {
      if (index == 0) outline_.add_text(edited_numbers(view_, field, edit->second));
    } else if (const auto at = edit->second.elements.find(index);
               at == edit->second.elements.end()) {
      keep(field, record);
    } else {
      const auto& [inserted, replacement] = at->second;
      add_values(field.number, inserted);
      replacement ? add_values(field.number, {&*replacement, 1}) : keep(field, record);
    }
    if (index + 1 == (slot_of(field).size & ~detail::irregular)) {
      add_new_values(field.number, edit->second);
    }
  }

  /// One record may hold many numbers, so their indexes are not those of records.
  bool is_rewritten_whole(const FieldSpec& field, const FieldEdit& edit) const {
    return !edit.elements.empty() && field.wire_type() != wire::WireType::delimited &&
           slot_of(field).data != nullptr;
  }

  void keep(const FieldSpec& field, const wire::Record& record) {
    const detail::Slot slot = slot_of(field);
    const bool delimited = record.type == wire::WireType::delimited;
    // A replaced member of a oneof would come back if what replaced it went.
    if (field.label == detail::Label::oneof &&
        (slot.data == nullptr || (delimited && record.body < slot.data))) {
      return;
    }
    if (field.value.type == FieldType::message) return keep_child(field, record);
    if (delimited && record.body == slot.data) {
      const detail::OriginalHead head = original_head(*message_.source, record);
      pad(field.number, head.length, head.bytes.size());
    }
    copy(record);
  }

  void keep_child(const FieldSpec& field, const wire::Record& record) {
    if (joined_[field.number]) return;
    Extent child = message_.child(field.value.message, {record.body, record.value});
    if (!field.is_list()) {
      const detail::Slot slot = slot_of(field);
      if (slot.data != record.body) return copy(record);  // A later piece, which does not change.
      const detail::FieldRef ref(message_.type, schema::position_of(message_.type, field));
      child = Access::extent(detail::singular_value<View>(message_, ref, slot));
    }
    if (!changes_.reach(child)) return copy(record);
    joined_[field.number] = !field.is_list();
    if (changes_.of(child).dropped) return;
    outline_.open(field.number);
    MessageSplicer(outline_, changes_, child).run();
    outline_.close(original_head(*message_.source, record));
  }

  void copy(const wire::Record& record) { outline_.add_bytes(record.bytes(), message_.source); }

  /// Keeps the fields in rising order, where they were.
  void add_absent_fields_below(std::uint32_t limit) {
    for (const auto& [number, edit] : edit_.fields) {
      if (number >= limit) break;
      if (slot_of(*schema::field_numbered(message_.type, number)).data == nullptr) {
        add_new_values(number, edit);
      }
    }
  }

  void add_new_values(std::uint32_t number, const FieldEdit& edit) {
    if (added_[number]) return;
    added_[number] = true;
    if (!is_rewritten_whole(*schema::field_numbered(message_.type, number), edit)) {
      const auto end = edit.elements.find(records_seen_[number]);
      if (end != edit.elements.end()) add_values(number, end->second.inserted);
    }
    add_values(number, edit.added);
  }

  void add_values(std::uint32_t number, std::span<const NewValue> values) {
    for (const NewValue& value : values) {
      std::visit([&](const auto& held) { add_value(number, held); }, value);
    }
  }

  void add_value(std::uint32_t /*number*/, const std::string& record) {
    outline_.add_bytes(std::as_bytes(std::span(record)));
  }

  void add_value(std::uint32_t number, const Memory& payload) {
    open_payload(number, payload.bytes.size());
    outline_.add_bytes(payload.bytes);
    outline_.close();
  }

  void add_value(std::uint32_t number, const TensorData& data) {
    open_payload(number, data.size);
    outline_.add_data(data);
    outline_.close();
  }

  void add_value(std::uint32_t number, const CopiedMessage& copied) {
    const EditMap no_edits;
    const Changes padding_alone{no_edits, find_padded_tensors(copied.view)};
    outline_.open(number);
    MessageSplicer(outline_, padding_alone, Access::extent(copied.view)).run();
    outline_.close();
  }

  void open_payload(std::uint32_t number, std::uint64_t size) {
    pad(number, size, wire::encode_head(number, size).size());
    outline_.open(number);
  }

  void pad(std::uint32_t number, std::uint64_t size, std::size_t head_size) {
    constexpr std::uint32_t raw_data = field_named(MessageType::tensor, "raw_data").number;
    const std::uint64_t alignment = alignment_.value_or(0);
    if (alignment == 0 || size == 0) return;
    if (edit_.pads_unseen) {
      const DataType type = view_.as<TensorView>().value_or(TensorView()).data_type();
      outline_.add_unseen_padding(alignment, head_size, type);
    } else if (number == raw_data) {
      outline_.add_padding(alignment, head_size);
    }
  }

  Outline& outline_;
  const Changes& changes_;
  Extent message_;
  MessageView view_;
  const MessageEdit& edit_;
  std::optional<std::uint64_t> alignment_;

  // By field number.
  std::array<std::uint64_t, schema::number_limit> records_seen_{};
  std::bitset<schema::number_limit> added_;
  std::bitset<schema::number_limit> joined_;
};

}  // namespace

Result<Plan> splice(const Edits& edits, const View& message) {
  const Extent& root = Access::extent(message);
  Outline outline;
  if (any_within(edits.messages(), root)) {
    const Changes changes{edits.messages(), find_padded_tensors(message)};
    MessageSplicer(outline, changes, root).run();
  } else {
    for (const Bytes piece : detail::EachPiece(root)) {
      outline.add_bytes(piece, root.source);
    }
  }
  return std::move(outline).place();
}

}  // namespace onnxmap::write
