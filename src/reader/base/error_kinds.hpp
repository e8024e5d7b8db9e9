#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "onnxmap/error.hpp"

namespace onnxmap::detail {

/// Whether the code says that bytes were read, and made no sense.
constexpr bool is_about_the_content(ErrorCode code) noexcept {
  return code >= ErrorCode::malformed && code <= ErrorCode::bad_external_data;
}

inline Error no_memory_left() { return {ErrorCode::out_of_memory, "memory ran out"}; }

/// For an error that has a reason alone.
inline Error in_file(const Error& error, std::string file) {
  return {error.code(), error.reason(), {std::move(file)}};
}

/// The one error for an input that is not what it was. `subject` reads like "the model's file".
inline Error changed_since_opening(std::string_view subject = "the file", ErrorSite site = {}) {
  return {ErrorCode::changed,
          std::string(subject) + " has changed since it was opened; open the model again",
          std::move(site)};
}

}  // namespace onnxmap::detail
