#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "onnxmap/detail/api.hpp"

namespace onnxmap::detail {

/// Threads that help their owner with numbered tasks, which start in order. No thread is made
/// before there is a task for it.
class ONNXMAP_API ThreadPool {
 public:
  /// It must not throw. The owner is thread zero.
  using Task = std::function<void(std::size_t index, std::size_t thread)>;
  /// Whether the next task may start, now that all before `finished` have ended.
  using MayStart = std::function<bool(std::size_t index, std::size_t finished)>;

  /// `threads` includes the owner's. Zero chooses.
  explicit ThreadPool(std::size_t threads) noexcept;
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  /// Stops, and waits for the tasks that are running.
  ~ThreadPool();

  bool has_helpers() const noexcept { return threads_ > 1; }

  /// Returns once `task` has run for each index below `count`.
  void run(std::size_t count, Task task);

  /// The same in steps, for an owner with other duties. Earlier tasks must all have ended.
  void start(std::size_t count, Task task, MayStart may_start = {});
  /// Does a task, or waits until more than the first `finished` have ended. Gives how many have, or
  /// nothing after waiting a tenth of a second in vain.
  std::optional<std::size_t> help(std::size_t finished);

  // Any thread may call these.

  /// Asks `may_start` again.
  void wake();
  /// No more tasks start.
  void stop();
  bool is_stopped() const noexcept { return stopped_; }

 private:
  void serve(std::size_t thread);
  bool can_start() const;
  void do_next(std::size_t thread, std::unique_lock<std::mutex>& lock);

  std::size_t threads_;
  std::vector<std::thread> helpers_;
  std::atomic<bool> stopped_ = false;

  std::mutex mutex_;
  std::condition_variable for_helpers_;
  std::condition_variable for_owner_;
  Task task_;
  MayStart may_start_;
  std::vector<bool> has_ended_;
  std::size_t started_ = 0;
  std::size_t finished_ = 0;
};

}  // namespace onnxmap::detail
