#pragma once

#include <string>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/proto/message.hpp"

namespace onnxmap {
namespace proto {

/// The text that `DebugString` gives. After a `false`, see `last_error_message`.
class ONNXMAP_API TextFormat {
 public:
  static bool Print(const MessageLite& message, io::ZeroCopyOutputStream* out);
  static bool PrintToString(const MessageLite& message, std::string* out);
  /// One value, without its field's name. `index` is -1 unless the field is a list.
  static void PrintFieldValueToString(const MessageLite& message, const FieldDescriptor* field,
                                      int index, std::string* out);

  /// These clear the message first, and refuse a single field that is given twice.
  static bool Parse(io::ZeroCopyInputStream* in, MessageLite* message);
  static bool ParseFromString(const std::string& text, MessageLite* message);
  static bool Merge(io::ZeroCopyInputStream* in, MessageLite* message);
  static bool MergeFromString(const std::string& text, MessageLite* message);
};

}  // namespace proto
}  // namespace onnxmap
