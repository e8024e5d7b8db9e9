#include "c/failure.hpp"

#include <cstdint>
#include <new>
#include <optional>

#include "base/text.hpp"

struct onnxmap_error {
  /// Empty in the one error that needs no memory.
  std::optional<onnxmap::Error> details;
};

namespace onnxmap::c {

namespace {

constinit onnxmap_error exhaustion;

const Error* details_of(const onnxmap_error* error) noexcept {
  return error != nullptr && error->details ? &*error->details : nullptr;
}

}  // namespace

onnxmap_status report(const Error& error, onnxmap_error** out) noexcept {
  if (out != nullptr) {
    *out = new (std::nothrow) onnxmap_error{error};
    if (*out == nullptr) return report_exhaustion(out);
  }
  return static_cast<onnxmap_status>(error.code());
}

onnxmap_status report_exhaustion(onnxmap_error** out) noexcept {
  if (out != nullptr) *out = &exhaustion;
  return ONNXMAP_ERROR_OUT_OF_MEMORY;
}

Error callback_error(std::string_view who, onnxmap_status status) {
  const auto code = static_cast<ErrorCode>(status);
  if (name_of(code).empty()) {
    return {ErrorCode::io_error, detail::concat(who, " failed with ", status)};
  }
  return {code, detail::concat(who, " failed with ", name_of(code))};
}

extern "C" {

ONNXMAP_C_API const char* onnxmap_error_message(const onnxmap_error* error) {
  if (const Error* details = details_of(error)) return details->message().c_str();
  return error != nullptr ? "memory ran out" : "";
}

ONNXMAP_C_API const char* onnxmap_error_reason(const onnxmap_error* error) {
  const Error* details = details_of(error);
  return details != nullptr ? details->reason().c_str() : onnxmap_error_message(error);
}

ONNXMAP_C_API const char* onnxmap_error_file(const onnxmap_error* error) {
  const Error* details = details_of(error);
  return details != nullptr ? details->file().c_str() : "";
}

ONNXMAP_C_API const char* onnxmap_error_field_path(const onnxmap_error* error) {
  const Error* details = details_of(error);
  return details != nullptr ? details->field_path().c_str() : "";
}

ONNXMAP_C_API std::int64_t onnxmap_error_offset(const onnxmap_error* error) {
  const Error* details = details_of(error);
  const std::optional<std::uint64_t> offset = details != nullptr ? details->offset() : std::nullopt;
  return offset ? static_cast<std::int64_t>(*offset) : -1;
}

ONNXMAP_C_API void onnxmap_error_free(onnxmap_error* error) {
  if (error != &exhaustion) delete error;
}

}  // extern "C"

}  // namespace onnxmap::c
