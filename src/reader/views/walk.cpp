#include "views/walk.hpp"

#include <algorithm>
#include <utility>

#include "schema/match.hpp"
#include "views/access.hpp"

namespace onnxmap::detail {

Walk::Level::Level(const Extent& message, PathStep from_parent, schema::MessageTypes stops) noexcept
    : view(message), step(from_parent), records_(message) {
  const std::byte* first = nullptr;
  std::size_t position = 0;
  for (const FieldSpec& field : spec_of(message.type).fields) {
    const Slot slot = Access::slot(view, position++);
    if (slot.data == nullptr || !schema::leads_to(field, stops)) continue;
    children_left_ += field.is_list() ? slot.size : 1;
    // Only a list's slot says where its first record starts.
    const std::byte* const start = field.is_list() ? slot.data : message.begin;
    first = first == nullptr ? start : std::min(first, start);
  }
  if (first != nullptr) records_ = Records(message, first);
}

Walk::Walk(const View& root, schema::MessageTypes stops) : stops_(stops) {
  constexpr std::size_t usual_depth = 5;
  levels_.reserve(usual_depth);
  if (root.exists()) levels_.emplace_back(Access::extent(root), PathStep(), stops);
}

bool Walk::next() {
  while (!levels_.empty()) {
    if (std::exchange(started_, true) && !enter_next_child()) {
      levels_.pop_back();
    } else if ((set_of(message().message_type()) & stops_) != 0) {
      return true;
    }
  }
  return false;
}

bool Walk::enter_next_child() {
  Level& level = levels_.back();
  const Extent& parent = Access::extent(level.view);
  for (wire::Record record; level.children_left_ != 0 && level.records_.next(record);) {
    const FieldSpec* field = schema::field_of(parent.type, record);
    if (field == nullptr || !schema::leads_to(*field, stops_)) continue;
    const std::size_t position = schema::position_of(parent.type, *field);
    const Slot slot = Access::slot(level.view, position);
    // A later piece of a child that was visited whole, or a replaced member of a oneof.
    if (!field->is_list() && slot.data != record.body) continue;

    const Extent child =
        field->is_list()
            ? parent.child(field->value.message, {record.body, record.value})
            : Access::extent(singular_value<View>(parent, {parent.type, position}, slot));
    --level.children_left_;
    levels_.emplace_back(child, PathStep{field, level.elements_seen_[position]++}, stops_);
    return true;
  }
  return false;
}

}  // namespace onnxmap::detail
