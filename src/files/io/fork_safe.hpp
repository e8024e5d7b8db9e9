#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "onnxmap/detail/api.hpp"
#include "platform/process.hpp"

namespace onnxmap::io {

/// A mutex that a forked child takes over from the thread that it did not inherit. So what it
/// guards must be whole at every instant: it spares duplicate work, and does not hide a change. Put
/// anything else in a `PerProcess`.
class ONNXMAP_API ForkSafeMutex {
 public:
  bool try_lock() noexcept;
  void lock() noexcept;
  void unlock() noexcept;

 private:
  std::atomic<int> holding_process_{0};
};

/// A value that a forked child starts anew. The child neither reads nor destroys its parent's,
/// which another thread may have been changing. Its user must lock.
template <class T>
class PerProcess {
 public:
  PerProcess() = default;
  PerProcess(const PerProcess&) = delete;
  PerProcess& operator=(const PerProcess&) = delete;
  ~PerProcess() { get(); }

  T& get() noexcept {
    const int self = platform::process_id();
    if (std::exchange(process_, self) != self) std::construct_at(&value_);
    return value_;
  }

 private:
  int process_ = platform::process_id();
  T value_{};
};

}  // namespace onnxmap::io
