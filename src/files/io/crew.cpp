#include "io/crew.hpp"

#include <algorithm>
#include <system_error>

namespace onnxmap::io {

// Eight threads take all that memory can give.
Crew::Crew(unsigned threads) noexcept
    : most_helpers_(
          (threads != 0 ? threads : std::clamp(std::thread::hardware_concurrency(), 1U, 8U)) - 1) {}

Crew::~Crew() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  has_tasks_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void Crew::run(std::size_t count, const Task& task) {
  // The caller is done with fewer before a helper has woken.
  constexpr std::size_t least_to_share = 4;
  const bool shares = count >= least_to_share;
  if (shares) hire(std::min(most_helpers_, count - 1));
  std::unique_lock lock(mutex_);
  task_ = &task;
  count_ = count;
  started_ = finished_ = 0;
  if (shares) has_tasks_.notify_all();
  take_tasks(lock);
  has_finished_.wait(lock, [this] { return finished_ == count_; });
}

void Crew::hire(std::size_t helpers) {
  try {
    while (helpers_.size() < helpers) helpers_.emplace_back([this] { help(); });
  } catch (const std::system_error&) {
    most_helpers_ = helpers_.size();  // Fewer will do.
  }
}

void Crew::help() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    take_tasks(lock);
    has_tasks_.wait(lock, [this] { return stopping_ || started_ < count_; });
  }
}

void Crew::take_tasks(std::unique_lock<std::mutex>& lock) {
  while (started_ < count_) {
    const std::size_t index = started_++;
    lock.unlock();
    (*task_)(index);
    lock.lock();
    if (++finished_ == count_) has_finished_.notify_one();
  }
}

}  // namespace onnxmap::io
