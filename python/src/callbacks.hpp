#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <utility>
#include <vector>

#include "io/interruption.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/result.hpp"

// The library deals in errors, and a source or resolver in Python raises exceptions. These carry
// each exception across the library, back to whoever called it.
namespace onnxmap::python {

namespace nb = nanobind;

/// What callbacks raise during one call into the library. All of it needs the GIL.
class LibraryCall {
 public:
  LibraryCall();
  LibraryCall(const LibraryCall&) = delete;
  LibraryCall& operator=(const LibraryCall&) = delete;
  ~LibraryCall();

  /// Raises what was raised and is no `Exception`, such as `KeyboardInterrupt`. Failing that,
  /// raises the call's error, if it has one and an exception caused it.
  void pass_on(const Error* failure) const;

  /// Keeps the exception, and gives the error that stands for it.
  static Error keep(const nb::python_error& raised);
  /// Runs the handlers of signals, such as Ctrl-C's. What one raises ends this thread's call.
  static void handle_signals();
  /// Whether the call that this thread works for should end without another callback.
  static bool is_interrupted();
  /// Whether this is one of the library's own threads, which no signal wakes.
  static bool is_on_a_helper() noexcept;

 private:
  struct Raised {
    nb::object interruption;
    std::vector<std::pair<std::string, nb::object>> causes;  ///< By the reason of each one's error.
  };

  /// Of every call under way. They are not on the stacks, which a forked child reuses.
  static std::vector<Raised*>& under_way();
  static thread_local Raised* innermost_;

  Raised* outer_;
  Raised* raised_;
  io::Interruption by_signals_;
};

/// Runs `work`, which gives a `Result`, with the GIL and from any thread.
template <class Work>
auto call_back(const Work& work) -> decltype(work()) {
  const nb::gil_scoped_acquire acquired;
  if (LibraryCall::is_interrupted()) return Error(ErrorCode::cancelled, "it was interrupted");
  try {
    return work();
  } catch (const nb::python_error& raised) {
    return LibraryCall::keep(raised);
  }
}

}  // namespace onnxmap::python
