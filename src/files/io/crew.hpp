#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "onnxmap/detail/api.hpp"

namespace onnxmap::io {

/// Threads that help their owner with one batch of tasks after another. They start with the first
/// batch that is worth sharing.
class ONNXMAP_API Crew {
 public:
  using Task = std::function<void(std::size_t index)>;

  /// `threads` includes the caller's. Zero chooses.
  explicit Crew(unsigned threads) noexcept;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  bool has_helpers() const noexcept { return most_helpers_ != 0; }

  /// Returns once `task`, which must not throw, has run for each index below `count`.
  void run(std::size_t count, const Task& task);

 private:
  void hire(std::size_t helpers);
  void help();
  void take_tasks(std::unique_lock<std::mutex>& lock);

  std::size_t most_helpers_;
  std::vector<std::thread> helpers_;

  std::mutex mutex_;
  std::condition_variable has_tasks_;
  std::condition_variable has_finished_;
  const Task* task_ = nullptr;
  std::size_t count_ = 0;
  std::size_t started_ = 0;
  std::size_t finished_ = 0;
  bool stopping_ = false;
};

}  // namespace onnxmap::io
