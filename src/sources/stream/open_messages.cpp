#include "stream/open_messages.hpp"

#include "schema/match.hpp"

namespace onnxmap::stream {

namespace {

/// Of the lists that can hold tensors, only attributes and their values stay with their parent.
bool is_delivered_singly(MessageType parent, const FieldSpec& field) noexcept {
  return field.is_list() && parent != MessageType::attribute &&
         field.value.message != MessageType::attribute;
}

}  // namespace

/// Tells views where the message on show lies in the stream.
class OpenMessages::StreamedInput final : public detail::OpenInput {
 public:
  StreamedInput(const OpenMessages& open, const detail::Origin& origin, const OpenOptions& options)
      : OpenInput({}, origin, options), open_(&open) {}

  detail::Source::Holds holds() const noexcept override {
    return detail::Source::Holds::one_message;
  }
  std::uint64_t offset_at(std::size_t position) const noexcept override {
    return open_->offset_at(position);
  }
  std::string root_path() const override { return open_->path_to(open_->shown_step_); }

 private:
  const OpenMessages* open_;
};

OpenMessages::OpenMessages(MessageType root, const detail::Origin& origin,
                           const OpenOptions& options, std::uint64_t limit)
    : levels_{{.type = root,
               .depth_left = static_cast<std::int32_t>(options.limits.max_nesting),
               .holds_tensors = root == MessageType::tensor}},
      held_(limit),
      window_(detail::OpenInput::source_for(std::make_unique<StreamedInput>(*this, origin, options),
                                            root)) {}

std::size_t OpenMessages::footprint() const noexcept {
  return held_.footprint() + pieces_.size() * sizeof(Pieces::value_type);
}

Step OpenMessages::next_step(const FieldSpec* field) const noexcept {
  if (field == nullptr) return {};
  return {field, innermost().identity.records[schema::position_of(innermost().type, *field)]};
}

void OpenMessages::count_record(const FieldSpec& field) noexcept {
  ++levels_.back().identity.records[schema::position_of(innermost().type, field)];
}

std::string OpenMessages::path_to(Step last) const {
  std::string path;
  for (const Level& level : levels_) extend_path(path, level.step);
  extend_path(path, last);
  return path;
}

void OpenMessages::open(Step step, const wire::Head& head, std::uint64_t offset) {
  Level level{
      .type = step.field->value.message,
      .step = step,
      .identity = {offset},
      .end = offset + head.value,
      .depth_left = innermost().depth_left - 1,
      .delivered_singly = is_delivered_singly(innermost().type, *step.field),
      .holds_tensors = step.field->value.message == MessageType::tensor,
      .held = held_.open(head, offset - static_cast<std::uint64_t>(head.body - head.begin))};
  if (!step.field->is_list() && step.index != 0) {
    level.identity = pieces_.at({innermost().identity.offset, step.field->number});
  }
  levels_.push_back(level);
}

void OpenMessages::close_and_keep() {
  const Level& level = innermost();
  held_.close(level.held);
  Level& parent = levels_.end()[-2];
  parent.holds_tensors |= level.holds_tensors;
  if (!level.step.field->is_list()) {
    pieces_[{parent.identity.offset, level.step.field->number}] = level.identity;
  }
  levels_.pop_back();
}

void OpenMessages::close_and_drop() {
  pieces_.erase(pieces_.lower_bound({innermost().identity.offset, 0}), pieces_.end());
  held_.truncate(innermost().held.tag);
  levels_.pop_back();
}

detail::Extent OpenMessages::show_innermost() {
  shown_step_ = {};
  shown_offset_.reset();
  window_->show(held_.from(innermost().held.content), innermost().type, innermost().depth_left);
  return window_->root();
}

detail::Extent OpenMessages::show_child(Step step, Bytes content, std::uint64_t offset) {
  shown_step_ = step;
  shown_offset_ = offset;
  window_->show(content, step.field->value.message, innermost().depth_left - 1);
  return window_->root();
}

detail::Extent OpenMessages::show_record(Bytes record, std::uint64_t offset) {
  shown_step_ = {};
  shown_offset_ = offset;
  window_->show(record, innermost().type, innermost().depth_left);
  return window_->root();
}

std::uint64_t OpenMessages::offset_at(std::uint64_t position) const noexcept {
  // A message starts where its head ends, even if its first records are gone.
  return shown_offset_ ? *shown_offset_ + position
                       : held_.offset_before(innermost().held.content + position);
}

}  // namespace onnxmap::stream
