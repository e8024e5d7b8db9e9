#pragma once

#include <exception>
#include <string_view>

#include "onnxmap/onnxmap.h"
#include "onnxmap/result.hpp"

namespace onnxmap::c {

/// Gives the error's code, and its details too if `out` is not null.
onnxmap_status report(const Error& error, onnxmap_error** out) noexcept;
/// The same for what the standard library threw, which is always for want of memory.
onnxmap_status report_exhaustion(onnxmap_error** out) noexcept;

inline Error missing_argument() { return {ErrorCode::invalid_argument, "an argument is null"}; }

/// For a status other than success that one of the caller's functions gave.
Error callback_error(std::string_view who, onnxmap_status status);

/// Runs a call that gives a `Result<void>`, and lets no exception out.
template <class Call>
onnxmap_status guarded(onnxmap_error** error, Call call) noexcept {
  if (error != nullptr) *error = nullptr;
  try {
    const Result<void> outcome = call();
    return outcome ? onnxmap_status{ONNXMAP_OK} : report(outcome.error(), error);
  } catch (const std::exception&) {
    return report_exhaustion(error);
  }
}

}  // namespace onnxmap::c
