#include "io/fork_safe.hpp"

namespace onnxmap::io {

bool ForkSafeMutex::try_lock() noexcept {
  const int self = platform::process_id();
  return holding_process_.exchange(self) != self;
}

void ForkSafeMutex::lock() noexcept {
  while (!try_lock()) holding_process_.wait(platform::process_id());
}

void ForkSafeMutex::unlock() noexcept {
  holding_process_.store(0);
  holding_process_.notify_all();
}

}  // namespace onnxmap::io
