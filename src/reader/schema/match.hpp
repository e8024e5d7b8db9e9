#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "onnxmap/detail/schema.hpp"
#include "wire/record.hpp"

// Which field a record belongs to.
namespace onnxmap::schema {

using detail::FieldSpec;

inline constexpr std::uint32_t number_limit = 32;

/// By message type and field number: the field's position plus one, or zero.
inline constexpr auto positions = [] {
  std::array<std::array<std::uint8_t, number_limit>, detail::message_count> table{};
  for (const detail::MessageSpec& message : detail::table::messages) {
    std::uint8_t position = 0;
    for (const FieldSpec& field : message.fields) {
      table.at(static_cast<std::size_t>(message.type)).at(field.number) = ++position;
    }
  }
  return table;
}();

inline const FieldSpec* field_numbered(MessageType type, std::uint32_t number) noexcept {
  if (number >= number_limit) return nullptr;
  const std::uint8_t position = positions[static_cast<std::size_t>(type)][number];
  return position == 0 ? nullptr : &detail::spec_of(type).fields[position - 1U];
}

/// A field that is known to exist.
constexpr const FieldSpec& field_named(MessageType type, std::string_view name) noexcept {
  return detail::spec_of(type).fields[detail::index_of(type, name)];
}

inline std::size_t position_of(MessageType type, const FieldSpec& field) noexcept {
  return positions[static_cast<std::size_t>(type)][field.number] - 1U;
}

/// Whether a record of this field holds many numbers.
inline bool is_packed_run(const FieldSpec& field, const wire::Head& head) noexcept {
  return head.type == wire::WireType::delimited && field.is_list() &&
         field.wire_type() != wire::WireType::delimited;
}

/// The field that a record sets, or null if protobuf would keep it as an unknown field.
inline const FieldSpec* field_of(MessageType type, const wire::Head& head) noexcept {
  const FieldSpec* field = field_numbered(type, head.number);
  if (field == nullptr || is_packed_run(*field, head)) return field;
  return head.type == field->wire_type() && field->admits(head.value) ? field : nullptr;
}

}  // namespace onnxmap::schema
