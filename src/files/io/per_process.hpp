#pragma once

#include <memory>
#include <utility>

#include "platform/process.hpp"

namespace onnxmap::io {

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
