#include "load/thread_pool.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <utility>

#include "io/interruption.hpp"

namespace onnxmap::detail {

// Eight threads take all that memory can give.
ThreadPool::ThreadPool(std::size_t threads) noexcept
    : threads_(threads != 0 ? threads : std::clamp(std::thread::hardware_concurrency(), 1U, 8U)) {}

ThreadPool::~ThreadPool() {
  stop();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::run(std::size_t count, Task task) {
  // The owner is done with fewer before a helper has woken.
  constexpr std::size_t least_to_share = 4;
  if (count < least_to_share) {
    for (std::size_t index = 0; index < count; ++index) task(index, 0);
    return;
  }
  start(count, std::move(task));
  for (std::size_t finished = 0; finished < count;) finished = help(finished).value_or(finished);
}

void ThreadPool::start(std::size_t count, Task task, MayStart may_start) {
  {
    const std::scoped_lock lock(mutex_);
    has_ended_.assign(count, false);
    task_ = std::move(task);
    may_start_ = std::move(may_start);
    started_ = finished_ = 0;
  }
  for_helpers_.notify_all();
  try {
    while (helpers_.size() + 1 < std::min(threads_, count)) {
      helpers_.emplace_back([this, thread = helpers_.size() + 1] { serve(thread); });
    }
  } catch (const std::exception&) {
    threads_ = helpers_.size() + 1;  // Fewer will do.
  }
}

std::optional<std::size_t> ThreadPool::help(std::size_t finished) {
  std::unique_lock lock(mutex_);
  const auto has_news = [&] { return finished_ != finished || stopped_ || can_start(); };
  if (!for_owner_.wait_for(lock, std::chrono::milliseconds(100), has_news)) return std::nullopt;
  if (finished_ == finished && can_start()) do_next(0, lock);
  return finished_;
}

void ThreadPool::wake() {
  const std::scoped_lock lock(mutex_);  // Else a thread that is about to wait would miss this.
  for_helpers_.notify_all();
  for_owner_.notify_one();
}

void ThreadPool::stop() {
  stopped_ = true;
  wake();
}

void ThreadPool::serve(std::size_t thread) {
  const io::Interruption once_stopped([this] { return is_stopped(); });
  std::unique_lock lock(mutex_);
  while (!stopped_) can_start() ? do_next(thread, lock) : for_helpers_.wait(lock);
}

bool ThreadPool::can_start() const {
  return !stopped_ && started_ < has_ended_.size() &&
         (!may_start_ || may_start_(started_, finished_));
}

void ThreadPool::do_next(std::size_t thread, std::unique_lock<std::mutex>& lock) {
  const std::size_t index = started_++;
  lock.unlock();
  task_(index, thread);
  lock.lock();
  has_ended_[index] = true;
  while (finished_ < started_ && has_ended_[finished_]) ++finished_;
  for_owner_.notify_one();
  if (can_start()) for_helpers_.notify_all();
}

}  // namespace onnxmap::detail
