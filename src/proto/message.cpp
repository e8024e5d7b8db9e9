#include "onnxmap/proto/message.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

#include "proto/access.hpp"
#include "proto/editing.hpp"
#include "proto/layout.hpp"

// Making, clearing, swapping and measuring.
namespace onnxmap::proto {

namespace detail {
namespace {

// Clearing keeps what a field has allocated, as protobuf does, so that references stay good.

void clear_value(Number auto& number) noexcept { number = 0; }
void clear_value(StringField& text) noexcept { text.clear(); }
void clear_value(RawData& bytes) noexcept { bytes.clear(); }
void clear_value(ChildPointer child) noexcept {
  if (child != nullptr) child->Clear();
}
template <class T>
void clear_value(RepeatedField<T>& list) noexcept {
  list.Clear();
}
void clear_value(StringList& list) noexcept { list.Clear(); }
void clear_value(ChildList& list) noexcept {
  while (list.size() != 0) child_at(list, --list.head().size).Clear();
}

MessageLite& add_to(ChildList& list, MessageType type) {
  if (list.size() < list.held()) return child_at(list, list.head().size++);
  list.make_room();
  list.push(make_message(type));
  return child_at(list, list.size() - 1);
}

std::size_t space_in(Number auto /*number*/) noexcept { return 0; }
std::size_t space_in(const StringField& text) noexcept {
  return text.exists() ? sizeof(std::string) + space_used_by(text.get()) : 0;
}
std::size_t space_in(const RawData& bytes) noexcept { return Access::space_used(bytes); }
std::size_t space_in(ChildPointer child) { return child != nullptr ? child->SpaceUsedLong() : 0; }
template <class T>
std::size_t space_in(const RepeatedField<T>& list) noexcept {
  return list.SpaceUsedExcludingSelfLong();
}
std::size_t space_in(const StringList& list) { return list.SpaceUsedExcludingSelfLong(); }
std::size_t space_in(const ChildList& list) {
  std::size_t used = static_cast<std::size_t>(list.capacity()) * sizeof(void*);
  for (int i = 0; i < list.held(); ++i) used += child_at(list, i).SpaceUsedLong();
  return used;
}

struct DefaultMessages {
  static constexpr std::size_t room = std::ranges::max(layouts, {}, &Layout::size).size;

  DefaultMessages() noexcept {
    for (std::size_t i = 0; i < layouts.size(); ++i) {
      Access::construct(memory[i].data(), layouts[i].type, room);
    }
  }

  alignas(8) std::array<std::array<std::byte, room>, layouts.size()> memory{};
};

}  // namespace

MessageLite* make_message(MessageType type) {
  const std::size_t size = layout_of(type).size;
  return Access::construct(allocate(size), type, size);
}

const MessageLite* default_message(MessageType type) noexcept {
  static DefaultMessages defaults;
  return as<MessageLite>(defaults.memory[static_cast<std::size_t>(type)].data());
}

MessageLite& add_child(MessageLite& message, const Member& member) {
  const MessageType type = member.spec->value.message;
  if (member.is_list()) return add_to(field<ChildList>(message, member), type);
  auto& child = field<ChildPointer>(message, member);
  if (Access::is_not_chosen(message, member) || child == nullptr) {
    MessageLite* const made = make_message(type);
    Access::mark(message, member);
    return *(child = made);
  }
  Access::mark(message, member);
  return *child;
}

std::string& add_text(MessageLite& message, const Member& member) {
  if (member.is_list()) return *field<StringList>(message, member).Add();
  Access::mark(message, member);
  if (member.kind == Kind::raw_data) return Access::emptied(field<RawData>(message, member));
  std::string& text = *field<StringField>(message, member).edit();
  text.clear();
  return text;
}

void set_origin(TensorProto& tensor, const std::shared_ptr<const InputOwner>& input) {
  Deferred* const old =
      std::exchange(Access::origin(tensor), input != nullptr ? new Payload({}, input) : nullptr);
  if (old != nullptr) delete &Payload::of(*old);
}

std::size_t space_used_by(const std::string& text) noexcept {
  return text.capacity() > std::string().capacity() ? text.capacity() : 0;
}

}  // namespace detail

void* MessageLite::operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  try {
    return detail::allocate(size);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

std::string MessageLite::GetTypeName() const {
  return std::string("onnx.").append(onnxmap::detail::spec_of(message_type()).name);
}

MessageLite* MessageLite::New(Arena* /*null*/) const {
  return detail::make_message(message_type());
}

std::size_t MessageLite::SpaceUsedLong() const {
  const detail::Layout& layout = detail::layout_of(*this);
  std::size_t used = layout.size + detail::space_in(unknown_);
  for (const detail::Member& member : layout.members) {
    if (detail::Access::is_not_chosen(*this, member)) continue;
    used += detail::with_field(*this, member, [](auto& value) { return detail::space_in(value); });
  }
  return used;
}

void MessageLite::clear_field(unsigned field) noexcept {
  const detail::Member& member = detail::layout_of(*this).members[field];
  if (member.is_choice) return is_marked(field) ? clear_choice() : void();
  unmark(field);
  detail::with_field(*this, member, [](auto& value) { detail::clear_value(value); });
}

void MessageLite::Clear() {
  clear_choice();
  detail::Access::for_each_held(*this, [&](const detail::Member& member) {
    detail::with_field(*this, member, [](auto& value) { detail::clear_value(value); });
  });
  state_ = state_ >> type_shift << type_shift;
  detail::clear_value(unknown_);
  if (message_type() == MessageType::tensor) {
    detail::set_origin(static_cast<TensorProto&>(*this), nullptr);
  }
}

void MessageLite::CopyFrom(const MessageLite& other) {
  if (this == &other) return;
  Clear();
  MergeFrom(other);
}

void MessageLite::swap_fields(MessageLite& other) noexcept {
  // No field points into its own message.
  auto* const bytes = reinterpret_cast<std::byte*>(this);
  std::swap_ranges(bytes, bytes + detail::layout_of(*this).size,
                   reinterpret_cast<std::byte*>(&other));
}

void MessageLite::DiscardUnknownFields() {
  detail::clear_value(unknown_);
  for (const detail::Member& member : detail::layout_of(*this).members) {
    if (member.kind == detail::Kind::message && is_marked(member.position)) {
      detail::field<detail::ChildPointer>(*this, member)->DiscardUnknownFields();
    } else if (member.kind == detail::Kind::messages) {
      const auto& list = detail::field<detail::ChildList>(*this, member);
      for (int i = 0; i < list.size(); ++i) detail::child_at(list, i).DiscardUnknownFields();
    }
  }
}

}  // namespace onnxmap::proto
