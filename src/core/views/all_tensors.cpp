#include "onnxmap/all_tensors.hpp"

#include <optional>
#include <vector>

#include "onnxmap/node.hpp"
#include "onnxmap/reflection.hpp"
#include "schema/match.hpp"
#include "schema/tensor_holders.hpp"
#include "views/access.hpp"
#include "views/outside_tensors.hpp"
#include "views/records.hpp"

namespace onnxmap {

namespace {

/// Absent unless the node is a Constant that has an output.
AttributeView constant_attribute(const NodeView& node, std::string_view name) noexcept {
  if (!detail::is_constant(node) || node.output(0).empty()) return {};
  return node.find_attribute(name).value_or(AttributeView());
}

}  // namespace

std::optional<TensorView> NodeView::find_constant_value() const noexcept {
  const AttributeView value = constant_attribute(*this, "value");
  return value.has_t() ? std::optional(value.t()) : std::nullopt;
}

/// A depth-first walk over the messages that can hold tensors.
class AllTensors::Walk {
 public:
  explicit Walk(const detail::Extent& root) : pending_(root) {}

  FoundTensor next() {
    while (pending_ || !open_.empty()) {
      if (!pending_) {
        pending_ = next_child(open_.back());
        if (!pending_) open_.pop_back();
        continue;
      }
      const detail::Extent message = *pending_;
      pending_.reset();
      if (message.type == MessageType::tensor) {
        const TensorView tensor(message);
        return {tensor, constant_output(tensor).value_or(tensor.name())};
      }
      open_.emplace_back(message);
      if (!leads_anywhere(open_.back().view)) open_.pop_back();
    }
    return {};
  }

 private:
  struct Level {
    explicit Level(const detail::Extent& message) noexcept : view(message), records(message) {}

    MessageView view;
    detail::Records records;
  };

  static bool leads_anywhere(const MessageView& view) noexcept {
    std::size_t position = 0;
    for (const detail::FieldSpec& field : detail::spec_of(view.message_type()).fields) {
      if (detail::Access::slot(view, position++).data != nullptr &&
          schema::leads_to_tensors(field)) {
        return true;
      }
    }
    return false;
  }

  static std::optional<detail::Extent> next_child(Level& level) noexcept {
    const detail::Extent& parent = detail::Access::extent(level.view);
    for (wire::Record record; level.records.next(record);) {
      const detail::FieldSpec* field = schema::field_of(parent.type, record);
      if (field == nullptr || !schema::leads_to_tensors(*field)) continue;
      if (field->is_list()) return parent.child(field->value.message, {record.body, record.value});

      const std::size_t position = schema::position_of(parent.type, *field);
      const detail::Slot slot = detail::Access::slot(level.view, position);
      if (slot.data != record.body) continue;  // A later piece of a child that was visited whole.
      return detail::Access::extent(
          detail::singular_value<View>(parent, {parent.type, position}, slot));
    }
    return std::nullopt;
  }

  /// The output of the Constant node that the tensor is the value of, if it is one's.
  std::optional<std::string_view> constant_output(const TensorView& tensor) const noexcept {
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

  std::vector<Level> open_;
  std::optional<detail::Extent> pending_;
};

AllTensors::AllTensors(const View& root)
    : walk_(std::make_unique<Walk>(detail::Access::extent(root))), current_(walk_->next()) {}

AllTensors::AllTensors(AllTensors&& other) noexcept = default;
AllTensors& AllTensors::operator=(AllTensors&& other) noexcept = default;
AllTensors::~AllTensors() = default;

void AllTensors::advance() { current_ = walk_->next(); }

}  // namespace onnxmap
