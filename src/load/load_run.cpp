#include "load/load_run.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <system_error>
#include <thread>
#include <vector>

#include "base/out_of_memory.hpp"
#include "base/try.hpp"
#include "load/job_reader.hpp"
#include "open/input.hpp"

namespace onnxmap::detail {

namespace {

unsigned thread_count(const LoadPlan& plan, std::span<const LoadItem> items, unsigned asked) {
  bool any_is_distant = false;
  for (const LoadItem& item : items) {
    for (const Strand& strand : item.strands) {
      if (strand.place.in_place) continue;
      if (!content_of(strand.place).is_thread_safe()) return 1;
      any_is_distant = any_is_distant || content_of(strand.place).is_distant();
    }
  }
  // A disk wants eight reads under way however few the cores, and memory is full by sixteen.
  const unsigned usual =
      any_is_distant ? 16U : std::clamp(std::thread::hardware_concurrency(), 8U, 16U);
  return static_cast<unsigned>(std::min<std::size_t>(asked != 0 ? asked : usual, plan.jobs.size()));
}

class LoadRun {
 public:
  LoadRun(const LoadPlan& plan, std::span<const LoadItem> items, Staging staging,
          const LoadOptions& options)
      : plan_(plan),
        items_(items),
        staging_(staging),
        options_(options),
        finished_(plan.jobs.size()),
        finished_of_batch_(plan.batches.size()),
        feeds_(items.size()) {}
  LoadRun(const LoadRun&) = delete;
  LoadRun& operator=(const LoadRun&) = delete;

  /// Also when a callback throws.
  ~LoadRun() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    changed_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
  }

  Result<void> run() {
    ONNXMAP_TRY(report(0));
    start_helpers();
    JobReader reader(plan_, options_.direct_io);
    std::unique_lock lock(mutex_);
    while (!is_over()) {
      if (is_batch_ready()) {
        lock.unlock();
        ONNXMAP_TRY((*staging_.on_ready)(
            {handed_over_ % staging_.buffer_count, plan_.batches[handed_over_].parts}));
        lock.lock();
        ++handed_over_;
        changed_.notify_all();
      } else if (can_start_a_job()) {
        do_next_job(reader, lock);
      } else {
        changed_.wait(lock);
      }
      const std::uint64_t done = done_;
      lock.unlock();
      if (done - reported_ >= load_block_size && done != plan_.size) ONNXMAP_TRY(report(done));
      lock.lock();
    }
    if (failure_) return *failure_;
    lock.unlock();
    if (options_.progress) options_.progress(plan_.size, plan_.size);
    return {};
  }

 private:
  void start_helpers() {
    const unsigned threads = thread_count(plan_, items_, options_.threads);
    helpers_.reserve(threads);
    try {
      while (helpers_.size() + 1 < threads) helpers_.emplace_back([this] { help(); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads will do.
    }
  }

  void help() {
    JobReader reader(plan_, options_.direct_io);
    std::unique_lock lock(mutex_);
    while (!stopping_ && started_ < plan_.jobs.size()) {
      can_start_a_job() ? do_next_job(reader, lock) : changed_.wait(lock);
    }
  }

  Result<void> report(std::uint64_t done) {
    reported_ = done;
    if (options_.progress && done != 0) options_.progress(done, plan_.size);
    if (!options_.cancelled || !options_.cancelled()) return {};
    return Error(ErrorCode::cancelled, "the load was cancelled");
  }

  // These need the lock.

  bool is_over() const noexcept {
    if (stopping_) return running_ == 0;
    return started_ == plan_.jobs.size() && running_ == 0 && handed_over_ == plan_.batches.size();
  }

  bool is_batch_ready() const noexcept {
    return !stopping_ && handed_over_ < plan_.batches.size() &&
           finished_of_batch_[handed_over_] == plan_.batches[handed_over_].jobs;
  }

  bool can_start_a_job() const noexcept {
    if (stopping_ || started_ == plan_.jobs.size()) return false;
    const LoadPlan::Job& job = plan_.jobs[started_];
    return job.batch < handed_over_ + staging_.buffer_count &&
           (!job.continues || finished_[started_ - 1]);
  }

  void do_next_job(JobReader& reader, std::unique_lock<std::mutex>& lock) {
    const std::size_t number = started_++;
    const LoadPlan::Job& job = plan_.jobs[number];
    ++running_;
    lock.unlock();
    const Result<void> done = attempt(reader, job);
    lock.lock();
    --running_;
    finished_[number] = true;
    done_ += job.size;
    if (!plan_.batches.empty()) ++finished_of_batch_[job.batch];
    // The first in the plan, so that the error does not depend on which thread was quicker.
    if (!done && (!failure_ || number < failed_job_)) {
      failure_ = done.error();
      failed_job_ = number;
      stopping_ = true;
    }
    changed_.notify_all();
  }

  // These do not.

  Result<void> attempt(JobReader& reader, const LoadPlan::Job& job) {
    try {
      return job.decodes() ? decode(job) : reader.read(job);
    } catch (const std::bad_alloc&) {
      return no_memory_;
    }
  }

  Result<void> decode(const LoadPlan::Job& job) {
    constexpr std::size_t step = load_block_size / whole_elements * whole_elements;
    const LoadItem& item = items_[job.item];
    std::unique_ptr<ElementFeed>& feed = feeds_[job.item];
    if (!feed) feed = std::make_unique<ElementFeed>(item);
    for (std::size_t at = 0; at < job.decoded.size() && !stopping_; at += step) {
      ONNXMAP_TRY(feed->fill(job.decoded.subspan(at, std::min(step, job.decoded.size() - at))));
      const Place& first = item.strands.front().place;
      if (item.size >= step) region_of(first).release(first.bytes);
    }
    const bool is_last = &job == &plan_.jobs.back() || !(&job + 1)->continues;
    if (is_last) feed.reset();
    return {};
  }

  const LoadPlan& plan_;
  std::span<const LoadItem> items_;
  Staging staging_;
  const LoadOptions& options_;
  const Error no_memory_ = no_memory_left();
  std::uint64_t reported_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> stopping_ = false;
  std::size_t started_ = 0;
  std::size_t running_ = 0;
  std::size_t handed_over_ = 0;
  std::uint64_t done_ = 0;
  std::vector<bool> finished_;
  std::vector<std::size_t> finished_of_batch_;
  std::optional<Error> failure_;
  std::size_t failed_job_ = 0;

  /// By item. Each belongs to the job that is decoding it.
  std::vector<std::unique_ptr<ElementFeed>> feeds_;
  std::vector<std::thread> helpers_;
};

}  // namespace

Result<void> run_load(const LoadPlan& plan, std::span<const LoadItem> items, Staging staging,
                      const LoadOptions& options) {
  return LoadRun(plan, items, staging, options).run();
}

}  // namespace onnxmap::detail
