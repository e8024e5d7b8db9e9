#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <vector>

#include "base/error_kinds.hpp"
#include "base/try.hpp"
#include "io/interruption.hpp"
#include "load/job_reader.hpp"
#include "load/load_plan.hpp"
#include "load/thread_pool.hpp"
#include "open/input.hpp"

namespace onnxmap::detail {

namespace {

std::size_t thread_count(const LoadPlan& plan, unsigned asked) {
  for (const LoadItem& item : plan.items) {
    for (const TensorRuns& part : item.parts) {
      if (asked == 0) asked = input_of(*part.place.source).options().threads;
      if (!part.place.in_place && !content_of(part.place).is_thread_safe()) return 1;
    }
  }
  // However few the cores, a disk wants eight reads under way while the other threads copy.
  constexpr unsigned usual = 16;
  return std::clamp<std::size_t>(plan.jobs.size(), 1, asked != 0 ? asked : usual);
}

/// How often each staging buffer has been given back. Holds share it, and may outlive the load.
class Returns : public std::enable_shared_from_this<Returns> {
 public:
  Returns(std::size_t buffers, ThreadPool& pool) : counts_(buffers), pool_(&pool) {}

  bool may_fill(std::size_t batch) const noexcept {
    return counts_[batch % counts_.size()] >= batch / counts_.size();
  }

  Owner lend(std::size_t buffer) {
    return {this, [self = shared_from_this(), buffer](const void* /*returns*/) {
              ++self->counts_[buffer];
              const std::scoped_lock lock(self->mutex_);
              if (self->pool_ != nullptr) self->pool_->wake();
            }};
  }

  void forget_the_pool() noexcept {
    const std::scoped_lock lock(mutex_);
    pool_ = nullptr;
  }

 private:
  std::vector<std::atomic<std::size_t>> counts_;
  std::mutex mutex_;
  ThreadPool* pool_;
};

class LoadRun {
 public:
  LoadRun(const LoadPlan& plan, const LoadOptions& options)
      : plan_(plan),
        options_(options),
        readers_(thread_count(plan, options.threads)),
        decoders_(plan.items.size()),
        results_(plan.jobs.size()) {}

  Result<void> run(const OnStaged& on_ready) {
    ONNXMAP_TRY(report(0));
    ONNXMAP_TRY(share_jobs(on_ready));
    // The first in the plan, so that the error does not depend on which thread was quicker.
    for (const Result<void>& result : results_) ONNXMAP_TRY(result);
    if (options_.progress) options_.progress(plan_.size, plan_.size);
    return {};
  }

 private:
  /// However it ends, even by a callback that throws, no job is still running.
  Result<void> share_jobs(const OnStaged& on_ready) {
    ThreadPool pool(readers_.size());
    const auto returns = std::make_shared<Returns>(plan_.buffer_count, pool);
    const auto forget = [](Returns* those) { those->forget_the_pool(); };
    const std::unique_ptr<Returns, decltype(forget)> before_the_pool_goes(returns.get(), forget);
    pool.start(
        plan_.jobs.size(), [&](std::size_t job, std::size_t thread) { do_job(job, thread, pool); },
        [this, returns](std::size_t job, std::size_t finished) {
          return returns->may_fill(plan_.jobs[job].batch) &&
                 (!plan_.jobs[job].continues || finished == job);
        });
    std::size_t batch = 0;
    for (std::size_t finished = 0; !pool.is_stopped();) {
      if (batch < plan_.batches.size() && plan_.batches[batch].jobs_end <= finished) {
        const std::size_t buffer = batch % plan_.buffer_count;
        const Owner in_use = returns->lend(buffer);
        ONNXMAP_TRY(on_ready({buffer, plan_.batches[batch++].parts, in_use}));
      } else if (finished == plan_.jobs.size()) {
        break;
      } else if (const std::optional<std::size_t> now = pool.help(finished)) {
        finished = *now;
      } else {
        ONNXMAP_TRY(io::Interruption::check());
        ONNXMAP_TRY(require_not_cancelled());
      }
      const std::uint64_t done = done_;
      if (done - reported_ >= load_block_size && done != plan_.size) ONNXMAP_TRY(report(done));
    }
    return {};
  }

  Result<void> report(std::uint64_t done) {
    reported_ = done;
    if (options_.progress && done != 0) options_.progress(done, plan_.size);
    return require_not_cancelled();
  }

  Result<void> require_not_cancelled() const {
    if (!options_.cancelled || !options_.cancelled()) return {};
    return Error(ErrorCode::cancelled, "the load was cancelled");
  }

  void do_job(std::size_t number, std::size_t thread, ThreadPool& pool) {
    const LoadPlan::Job& job = plan_.jobs[number];
    try {
      results_[number] =
          job.pieces.empty() ? decode(job, pool) : readers_[thread].read(job, options_.direct_io);
    } catch (const std::bad_alloc&) {
      results_[number] = no_memory_;
    }
    done_ += job.size;
    if (results_[number]) return;
    // A wait that was ended because another job failed must not hide that one's error.
    if (pool.is_stopped() && results_[number].error().code() == ErrorCode::cancelled) {
      results_[number] = {};
    }
    pool.stop();
  }

  Result<void> decode(const LoadPlan::Job& job, const ThreadPool& pool) {
    constexpr std::size_t step = load_block_size / whole_elements * whole_elements;
    const LoadItem& item = plan_.items[job.item];
    std::unique_ptr<ItemReader>& decoder = decoders_[job.item];
    if (!decoder) decoder = std::make_unique<ItemReader>(item);
    for (std::size_t at = 0; at < job.decoded.size() && !pool.is_stopped(); at += step) {
      ONNXMAP_TRY(decoder->fill(job.decoded.subspan(at, std::min(step, job.decoded.size() - at))));
      const Place& first = item.parts.front().place;
      if (item.size >= step) region_of(first).release(first.bytes);
    }
    const bool is_last = &job == &plan_.jobs.back() || !(&job + 1)->continues;
    if (is_last) decoder.reset();
    return {};
  }

  const LoadPlan& plan_;
  const LoadOptions& options_;
  const Error no_memory_ = no_memory_left();
  std::uint64_t reported_ = 0;
  std::atomic<std::uint64_t> done_ = 0;

  std::vector<JobReader> readers_;  ///< By thread.
  /// By item. Each belongs to the job that is decoding it.
  std::vector<std::unique_ptr<ItemReader>> decoders_;
  std::vector<Result<void>> results_;  ///< By job.
};

}  // namespace

Result<void> run_load(const LoadPlan& plan, const LoadOptions& options, const OnStaged& on_ready) {
  return LoadRun(plan, options).run(on_ready);
}

}  // namespace onnxmap::detail
