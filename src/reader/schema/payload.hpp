#pragma once

#include "onnxmap/detail/field_spec.hpp"
#include "onnxmap/message_type.hpp"

namespace onnxmap::schema {

/// Whether the field holds a tensor's elements.
constexpr bool is_payload(MessageType owner, const detail::FieldSpec& field) noexcept {
  return owner == MessageType::tensor &&
         (field.label == detail::Label::packed || field.value.type == FieldType::bytes);
}

}  // namespace onnxmap::schema
