#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "onnxmap/detail/schema.hpp"

// Which messages can lie inside which, and where a tensor's elements do.
namespace onnxmap::schema {

/// A set, with a bit for each.
using MessageTypes = std::uint64_t;
static_assert(detail::message_count <= 64);

template <class... Types>
constexpr MessageTypes set_of(Types... types) noexcept {
  return ((MessageTypes{1} << static_cast<unsigned>(types)) | ...);
}

/// By message type: its own, and each that can lie somewhere below it.
inline constexpr auto types_within = [] {
  std::array<MessageTypes, detail::message_count> within{};
  for (auto before = within;; before = within) {
    for (const detail::MessageSpec& message : detail::table::messages) {
      MessageTypes& types = within[static_cast<std::size_t>(message.type)];
      types |= set_of(message.type);
      for (const detail::FieldSpec& field : message.fields) {
        if (field.value.type != FieldType::message) continue;
        types |= within[static_cast<std::size_t>(field.value.message)];
      }
    }
    if (within == before) return within;
  }
}();

/// Whether it is one of those, or can have one somewhere below it.
constexpr bool leads_to(MessageType type, MessageTypes wanted) noexcept {
  return (types_within[static_cast<std::size_t>(type)] & wanted) != 0;
}

constexpr bool leads_to(const detail::FieldSpec& field, MessageTypes wanted) noexcept {
  return field.value.type == FieldType::message && leads_to(field.value.message, wanted);
}

constexpr bool leads_to_tensors(const auto& type_or_field) noexcept {
  return leads_to(type_or_field, set_of(MessageType::tensor));
}

/// Whether the field holds a tensor's elements.
constexpr bool is_payload(MessageType owner, const detail::FieldSpec& field) noexcept {
  return owner == MessageType::tensor &&
         (field.label == detail::Label::packed || field.value.type == FieldType::bytes);
}

}  // namespace onnxmap::schema
