#pragma once

#include <array>
#include <cstddef>

#include "onnxmap/detail/schema.hpp"

namespace onnxmap::schema {

/// By message type: whether it is a tensor, or can have one somewhere below it.
inline constexpr auto tensor_holders = [] {
  std::array<bool, detail::message_count> holds{};
  holds[static_cast<std::size_t>(MessageType::tensor)] = true;
  for (bool grew = true; grew;) {
    grew = false;
    for (const detail::MessageSpec& message : detail::table::messages) {
      bool& parent_holds = holds[static_cast<std::size_t>(message.type)];
      for (const detail::FieldSpec& field : message.fields) {
        if (!parent_holds && field.value.type == FieldType::message &&
            holds[static_cast<std::size_t>(field.value.message)]) {
          parent_holds = grew = true;
        }
      }
    }
  }
  return holds;
}();

constexpr bool leads_to_tensors(const detail::FieldSpec& field) noexcept {
  return field.value.type == FieldType::message &&
         tensor_holders[static_cast<std::size_t>(field.value.message)];
}

}  // namespace onnxmap::schema
