#pragma once

#include <functional>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::io {

/// While one lives, it can end the waits of its thread: for a server, a lock or other threads. A
/// front end makes one for Ctrl-C, and a thread pool for the time when its work is given up.
class ONNXMAP_API Interruption {
 public:
  explicit Interruption(std::function<bool()> is_due) noexcept;
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  static bool is_possible() noexcept;
  /// Whatever waits asks this ten times a second. It fails with `cancelled`.
  static Result<void> check();

 private:
  std::function<bool()> is_due_;
  const Interruption* outer_;
};

}  // namespace onnxmap::io
