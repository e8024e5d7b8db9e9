#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/try.hpp"
#include "io/interruption.hpp"

namespace onnxmap::io {

/// Repeats an attempt until it gives true or an error, or this thread is interrupted. The attempt
/// is told how long the wait has lasted.
template <class Attempt>
Result<void> wait_until(Attempt attempt) {
  using namespace std::chrono;
  const steady_clock::time_point start = steady_clock::now();
  for (milliseconds pause{1};; pause = std::min(2 * pause, milliseconds(50))) {
    ONNXMAP_TRY_SET(const bool is_done, attempt(steady_clock::now() - start));
    if (is_done) return {};
    ONNXMAP_TRY(Interruption::check());
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace onnxmap::io
