#pragma once

#include "onnxmap/reflection.hpp"
#include "report/output.hpp"
#include "schema/payload.hpp"
#include "views/access.hpp"

namespace onnxmap::report {

inline bool is_payload(Field field) noexcept {
  return schema::is_payload(field.owner(), detail::Access::spec(field));
}

/// Keeps a dump of all the weights from leaving them all resident.
void release_payload(const View& message);

void dump_text(const MessageView& root, bool with_data, Output& out);
void dump_json(const MessageView& root, bool with_data, Output& out);

}  // namespace onnxmap::report
