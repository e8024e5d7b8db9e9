#pragma once

#include <functional>
#include <string_view>

#include "onnxmap/progress.hpp"
#include "support.hpp"

namespace onnxmap::python {

/// Calls `callback`, if it is not None, and lets Ctrl-C through. An exception from either unwinds
/// the library's call. Taking the GIL can take milliseconds, so it does so only now and then.
Progress progress_to(nb::handle callback);

/// Calls `callback` with each error as an exception object. Empty if it is None.
std::function<void(const Error&)> skips_to(nb::handle callback);

/// As a `UserWarning`.
void warn_the_caller(std::string_view warning);

}  // namespace onnxmap::python
