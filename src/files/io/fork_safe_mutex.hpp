#pragma once

#include <atomic>

#include "onnxmap/detail/api.hpp"

namespace onnxmap::io {

/// A mutex that a forked child takes over from the thread that it did not inherit. So what it
/// guards must be whole at every instant: it spares duplicate work, and does not hide a change. Put
/// anything else in a `PerProcess`.
class ONNXMAP_API ForkSafeMutex {
 public:
  void lock() noexcept;
  void unlock() noexcept;

 private:
  std::atomic<int> holding_process_{0};
};

}  // namespace onnxmap::io
