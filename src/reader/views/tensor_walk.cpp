#include "views/tensor_walk.hpp"

#include <utility>

#include "onnxmap/node.hpp"
#include "schema/match.hpp"
#include "schema/tensor_holders.hpp"
#include "views/access.hpp"
#include "views/constants.hpp"

namespace onnxmap::detail {

namespace {

bool leads_anywhere(const MessageView& view) noexcept {
  std::size_t position = 0;
  for (const FieldSpec& field : spec_of(view.message_type()).fields) {
    if (Access::slot(view, position++).data != nullptr && schema::leads_to_tensors(field)) {
      return true;
    }
  }
  return false;
}

std::optional<Extent> next_child(TensorWalk::Level& level) noexcept {
  const Extent& parent = Access::extent(level.view);
  for (wire::Record record; level.records.next(record);) {
    const FieldSpec* field = schema::field_of(parent.type, record);
    if (field == nullptr || !schema::leads_to_tensors(*field)) continue;
    if (field->is_list()) return parent.child(field->value.message, {record.body, record.value});

    const std::size_t position = schema::position_of(parent.type, *field);
    const Slot slot = Access::slot(level.view, position);
    if (slot.data != record.body) continue;  // A later piece of a child that was visited whole.
    return Access::extent(singular_value<View>(parent, {parent.type, position}, slot));
  }
  return std::nullopt;
}

}  // namespace

TensorWalk::TensorWalk(const View& root, Stops stops)
    : stops_(stops), pending_(Access::extent(root)) {}

View TensorWalk::next() {
  if (const std::optional<Extent> last = std::exchange(attribute_, std::nullopt)) enter(*last);
  while (pending_ || !open_.empty()) {
    if (!pending_) {
      pending_ = next_child(open_.back());
      if (!pending_) open_.pop_back();
      continue;
    }
    const Extent message = *pending_;
    pending_.reset();
    if (message.type == MessageType::tensor) return View(message);
    if (message.type == MessageType::attribute && stops_ == Stops::tensors_and_attributes) {
      attribute_ = message;
      return View(message);
    }
    enter(message);
  }
  return {};
}

void TensorWalk::enter(const Extent& message) {
  open_.emplace_back(message);
  if (!leads_anywhere(open_.back().view)) open_.pop_back();
}

std::optional<std::string_view> TensorWalk::constant_output(
    const TensorView& tensor) const noexcept {
  const bool sparse =
      !open_.empty() && open_.back().view.message_type() == MessageType::sparse_tensor;
  const std::size_t levels_up = sparse ? 3 : 2;
  if (open_.size() < levels_up) return std::nullopt;
  const std::optional<NodeView> node = open_[open_.size() - levels_up].view.as<NodeView>();
  if (!node) return std::nullopt;
  const bool is_value =
      sparse ? constant_attribute(*node, "sparse_value").sparse_tensor().values() == tensor
             : node->find_constant_value() == tensor;
  return is_value ? std::optional(node->output(0)) : std::nullopt;
}

std::optional<std::string_view> TensorWalk::constant_output(
    const AttributeView& attribute) const noexcept {
  if (open_.empty()) return std::nullopt;
  const std::optional<NodeView> node = open_.back().view.as<NodeView>();
  if (!node || !is_plain_constant(*node, attribute)) return std::nullopt;
  return node->output(0);
}

}  // namespace onnxmap::detail
