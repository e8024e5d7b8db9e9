#include <cstdint>
#include <exception>
#include <string>
#include <utility>

#include "c/values.hpp"
#include "onnxmap/attribute.hpp"
#include "onnxmap/check.hpp"
#include "onnxmap/data_type.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/escape.hpp"
#include "onnxmap/onnxmap.h"
#include "onnxmap/reflection.hpp"
#include "onnxmap/version.hpp"

namespace onnxmap::c {

extern "C" {

ONNXMAP_C_API const char* onnxmap_version() { return terminated(version()); }

ONNXMAP_C_API const char* onnxmap_status_name(onnxmap_status status) {
  return status == ONNXMAP_OK ? "ok" : terminated(name_of(static_cast<ErrorCode>(status)));
}

ONNXMAP_C_API const char* onnxmap_message_type_name(std::int32_t message_type) {
  if (!std::in_range<std::underlying_type_t<MessageType>>(message_type)) return "";
  return terminated(name_of(static_cast<MessageType>(message_type)));
}

ONNXMAP_C_API const char* onnxmap_data_type_name(std::int32_t data_type) {
  return terminated(name_of(static_cast<DataType>(data_type)));
}

ONNXMAP_C_API const char* onnxmap_attribute_type_name(std::int32_t attribute_type) {
  return terminated(name_of(static_cast<AttributeType>(attribute_type)));
}

ONNXMAP_C_API const char* onnxmap_finding_code_name(std::int32_t code) {
  return terminated(name_of(static_cast<FindingCode>(code)));
}

ONNXMAP_C_API std::size_t onnxmap_escape(onnxmap_string text, char* out, std::size_t capacity) {
  const bool has_room = out != nullptr && capacity != 0;
  try {
    const std::string escaped = escape(from_c(text));
    if (has_room) out[escaped.copy(out, capacity - 1)] = '\0';
    return escaped.size();
  } catch (const std::exception&) {
    if (has_room) *out = '\0';
    return 0;
  }
}

}  // extern "C"

}  // namespace onnxmap::c
