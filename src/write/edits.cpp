#include "write/edits.hpp"

#include "views/access.hpp"
#include "wire/encode.hpp"

namespace onnxmap::write {

MessageEdit& Edits::of(const View& message) {
  return messages_[detail::Access::extent(message).begin];
}

void Edits::clear(const View& message, const FieldSpec& field) {
  of(message).fields[field.number] = {.cleared = true};
}

bool Edits::is_cleared(const View& message, const FieldSpec& field) const {
  const auto edit = messages_.find(detail::Access::extent(message).begin);
  if (edit == messages_.end()) return false;
  const auto found = edit->second.fields.find(field.number);
  return found != edit->second.fields.end() && found->second.cleared;
}

void Edits::add(const View& message, const FieldSpec& field, NewValue value) {
  if (field.label == detail::Label::optional) clear(message, field);
  if (field.label == detail::Label::oneof) {
    for (const FieldSpec& member : detail::spec_of(message.message_type()).fields) {
      if (member.label == detail::Label::oneof) clear(message, member);
    }
  }
  of(message).fields[field.number].added.push_back(std::move(value));
}

void Edits::add_number(const View& message, std::string_view field, std::int64_t number) {
  const FieldSpec& spec = field_named(message.message_type(), field);
  add(message, spec,
      wire::encode_number(spec.number, spec.wire_type(), static_cast<std::uint64_t>(number)));
}

void Edits::set_text(const View& message, std::string_view field, std::string_view text) {
  const FieldSpec& spec = field_named(message.message_type(), field);
  add(message, spec, wire::encode_delimited(spec.number, text));
}

void Edits::add_entry(const View& message, std::string_view field, std::string_view key,
                      std::string_view value) {
  constexpr MessageType entry = MessageType::string_string_entry;
  const FieldSpec& spec = field_named(message.message_type(), field);
  const std::string content = wire::encode_delimited(field_named(entry, "key").number, key) +
                              wire::encode_delimited(field_named(entry, "value").number, value);
  add(message, spec, wire::encode_delimited(spec.number, content));
}

}  // namespace onnxmap::write
