#pragma once

#include <ostream>
#include <string>
#include <utility>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/proto/message.hpp"

// Protobuf's JSON form of a message.
namespace onnxmap {
namespace proto {
namespace util {

/// Success, or what went wrong.
class Status {
 public:
  Status() = default;
  explicit Status(std::string problem) : problem_(std::move(problem)) {}

  bool ok() const { return problem_.empty(); }
  const std::string& message() const { return problem_; }
  std::string ToString() const { return ok() ? "OK" : "INVALID_ARGUMENT:" + problem_; }
  void IgnoreError() const {}
  friend std::ostream& operator<<(std::ostream& out, const Status& status) {
    return out << status.ToString();
  }

 private:
  std::string problem_;
};

struct JsonPrintOptions {
  bool add_whitespace = false;
  /// Prints absent numbers and strings, and empty lists.
  bool always_print_primitive_fields = false;
  bool always_print_enums_as_ints = false;
  /// `op_type` in place of `opType`.
  bool preserve_proto_field_names = false;
};
using JsonOptions = JsonPrintOptions;

struct JsonParseOptions {
  /// And names that an enum lacks.
  bool ignore_unknown_fields = false;
  bool case_insensitive_enum_parsing = false;
};

/// Appends. Unknown fields are left out, and so are the bytes of a string that are not UTF-8.
ONNXMAP_API Status MessageToJsonString(const MessageLite& message, std::string* out,
                                       const JsonPrintOptions& options = JsonPrintOptions());

/// Replaces the message, or on a failure leaves it alone.
ONNXMAP_API Status JsonStringToMessage(const std::string& json, MessageLite* message,
                                       const JsonParseOptions& options = JsonParseOptions());

}  // namespace util
}  // namespace proto
}  // namespace onnxmap
