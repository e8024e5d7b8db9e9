#pragma once

#include <string>
#include <string_view>

namespace onnxmap::write {

/// Protobuf's JSON name for a field: `opType` for `op_type`.
inline std::string json_name_of(std::string_view name) {
  std::string camel;
  char previous = 0;
  for (const char letter : name) {
    if (letter != '_') camel += previous == '_' ? static_cast<char>(letter - 'a' + 'A') : letter;
    previous = letter;
  }
  return camel;
}

}  // namespace onnxmap::write
