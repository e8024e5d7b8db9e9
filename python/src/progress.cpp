#include "progress.hpp"

#include <chrono>
#include <cstdint>
#include <string>

namespace onnxmap::python {

Progress progress_to(nb::handle callback) {
  using Clock = std::chrono::steady_clock;
  return [callback, due = Clock::time_point()](std::uint64_t done, std::uint64_t total) mutable {
    if (done < total && Clock::now() < due) return;
    const nb::gil_scoped_acquire acquired;
    LibraryCall::handle_signals();
    if (!callback.is_none()) callback(done, total);
    due = Clock::now() + std::chrono::milliseconds(100);
  };
}

std::function<void(const Error&)> skips_to(nb::handle callback) {
  if (callback.is_none()) return {};
  return [callback](const Error& reason) {
    const nb::gil_scoped_acquire acquired;
    callback(exception_for(reason));
  };
}

void warn_the_caller(std::string_view warning) {
  const nb::gil_scoped_acquire acquired;
  if (PyErr_WarnEx(PyExc_UserWarning, std::string(warning).c_str(), 2) != 0)
    throw nb::python_error();
}

}  // namespace onnxmap::python
