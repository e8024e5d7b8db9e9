#include "io/fork_safe.hpp"

namespace onnxmap::io {

void ForkSafeMutex::lock() noexcept {
  const int self = platform::process_id();
  while (holding_process_.exchange(self) == self) holding_process_.wait(self);
}

void ForkSafeMutex::unlock() noexcept {
  holding_process_.store(0);
  holding_process_.notify_all();
}

}  // namespace onnxmap::io
