#pragma once

#include "onnxmap/error.hpp"

namespace onnxmap::detail {

/// Whether the code says that bytes were read, and made no sense.
constexpr bool is_about_the_content(ErrorCode code) noexcept {
  return code >= ErrorCode::malformed && code <= ErrorCode::bad_external_data;
}

}  // namespace onnxmap::detail
