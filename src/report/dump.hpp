#pragma once

#include "onnxmap/reflection.hpp"
#include "report/output.hpp"

namespace onnxmap::report {

/// Whether the field holds a tensor's elements.
inline bool is_payload(Field field) noexcept {
  return field.owner() == MessageType::tensor &&
         (field.is_packed() || field.type() == FieldType::bytes);
}

/// Keeps a dump of all the weights from leaving them all resident.
void release_payload(const View& message);

void dump_text(const MessageView& root, bool with_data, Output& out);
void dump_json(const MessageView& root, bool with_data, Output& out);

}  // namespace onnxmap::report
