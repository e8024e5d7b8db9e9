#include "write/edits.hpp"

#include "views/access.hpp"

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

}  // namespace onnxmap::write
