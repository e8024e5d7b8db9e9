#include "statistics/measure.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <new>

#include "base/try.hpp"
#include "load/thread_pool.hpp"
#include "open/input.hpp"
#include "platform/guarded_mapping.hpp"
#include "statistics/tally.hpp"
#include "tensor/place.hpp"
#include "views/access.hpp"
#include "views/fetching.hpp"

namespace onnxmap::measuring {

namespace {

using Found = std::span<Result<Statistics>>;
using Also = std::function<void(const WeightChunk&)>;

/// A stream's chunks are an eighth of its window, so these are a whole number of pieces.
constexpr WeightOptions chunks_of(std::size_t pieces) {
  return {.window = 8 * pieces * piece_size};
}

/// Adds up the bytes that are done, and tells the caller now and then.
class Meter {
 public:
  Meter(std::span<const View> tensors, const Progress& progress) : progress_(progress) {
    if (!progress) return;
    for (const View& tensor : tensors) total_ += size_of(tensor);
  }

  static std::uint64_t size_of(const View& tensor) {
    return tensor.as<TensorView>().value_or(TensorView()).byte_size().value_or(0);
  }

  void add(std::uint64_t bytes) {
    done_ += bytes;
    if (progress_ && done_ - reported_ >= piece_size * 8 && done_ < total_) {
      progress_(reported_ = done_, total_);
    }
  }
  void finish() const {
    if (progress_) progress_(total_, total_);
  }

 private:
  const Progress& progress_;
  std::uint64_t total_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t reported_ = 0;
};

/// Goes through a stream one tensor at a time, and shares the pieces of each chunk among threads.
class Pass {
 public:
  Pass(std::span<const View> tensors, bool with_histogram, detail::ThreadPool& pool,
       const Also& also)
      : with_histogram_(with_histogram),
        pool_(pool),
        also_(also),
        weights_(tensors, chunks_of(pool.has_helpers() ? 32 : 4)),
        chunks_(weights_.begin()) {}

  void run(Found found) {
    for (; chunks_ != WeightStream::end(); ++chunks_) {
      Result<Statistics>& result = found[weights_.position()];
      result = read_tensor();
    }
  }

 private:
  /// Stops at the tensor's last chunk, or at its error.
  Result<Statistics> read_tensor() {
    const Result<WeightChunk>& chunk = *chunks_;
    ONNXMAP_TRY(chunk);
    ONNXMAP_TRY_SET(const detail::Layout layout, detail::layout_of(chunk->tensor));
    Tally tally(*layout.spec, with_histogram_);
    for (; chunk; ++chunks_) {
      add_chunk(*chunk, *layout.spec, layout.count, tally);
      if (chunk->last) return tally.statistics();
    }
    return chunk.error();
  }

  void add_chunk(const WeightChunk& chunk, const schema::ElementSpec& spec, std::uint64_t count,
                 Tally& tally) {
    pieces_.assign((chunk.bytes.size() + piece_size - 1) / piece_size, tally);
    pool_.run(pieces_.size(), [&](std::size_t index, std::size_t /*thread*/) {
      const Bytes rest = chunk.bytes.subspan(index * piece_size);
      const std::uint64_t before = (chunk.offset + index * piece_size) * 8 / spec.bits;
      pieces_[index] = Tally::of(spec, with_histogram_,
                                 rest.first(std::min(piece_size, rest.size())), count - before);
    });
    for (const Tally& piece : pieces_) tally.merge(piece);
    if (also_) also_(chunk);
  }

  bool with_histogram_;
  detail::ThreadPool& pool_;
  const Also& also_;
  WeightStream weights_;
  WeightStream::iterator chunks_;
  std::vector<Tally> pieces_;
};

/// Most tensors are too small to keep several threads busy. So each thread takes a batch of
/// neighbours, and also does the mapping and releasing of their pages.
struct Batch {
  std::size_t first = 0;
  std::size_t count = 0;
  std::uint64_t bytes = 0;
};

/// None unless any thread may read all the tensors, and none is so large that it would leave the
/// others waiting. Opens their data files, so that a resolver is called on the caller's thread.
std::vector<Batch> batches_of(std::span<const View> tensors) {
  constexpr std::uint64_t batch_size = std::uint64_t{8} << 20U;
  std::vector<Batch> batches;
  std::uint64_t total = 0;
  std::uint64_t largest = 0;
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    const TensorView tensor = tensors[i].as<TensorView>().value_or(TensorView());
    if (!tensor.exists()) return {};
    detail::note_place(tensor);
    const Result<detail::Place> place = detail::place_of(tensor);
    const bool is_elsewhere = tensor.storage() == Storage::external &&
                              !(place && detail::content_of(*place).is_in_memory());
    if (is_elsewhere || detail::is_read_by_ranges(tensor)) return {};
    if (batches.empty() || batches.back().bytes >= batch_size) batches.push_back({i});
    ++batches.back().count;
    batches.back().bytes += Meter::size_of(tensor);
    total += Meter::size_of(tensor);
    largest = std::max(largest, batches.back().bytes);
  }
  return largest <= std::min(total / 8, 8 * batch_size) ? batches : std::vector<Batch>();
}

void run_batches(std::span<const Batch> batches, std::span<const View> tensors, Found found,
                 bool with_histogram, detail::ThreadPool& pool, Meter& meter) {
  constexpr std::size_t between_reports = 64;
  while (!batches.empty()) {
    const std::span<const Batch> round = batches.first(std::min(batches.size(), between_reports));
    batches = batches.subspan(round.size());
    std::atomic<bool> starved = false;
    pool.run(round.size(), [&](std::size_t index, std::size_t /*thread*/) {
      const auto [first, count, bytes] = round[index];
      try {
        detail::ThreadPool alone(1);
        const Also nothing;
        Pass(tensors.subspan(first, count), with_histogram, alone, nothing)
            .run(found.subspan(first, count));
      } catch (const std::bad_alloc&) {
        starved = true;
      }
    });
    if (starved) throw std::bad_alloc();
    for (const Batch& batch : round) meter.add(batch.bytes);
  }
}

}  // namespace

std::vector<Result<Statistics>> measure(std::span<const View> tensors,
                                        const StatisticsOptions& options, const Also& also) {
  const platform::CheckedRead reading;
  // The stream gives every other tensor a chunk or an error.
  std::vector<Result<Statistics>> found(
      tensors.size(), Error(ErrorCode::type_mismatch, "strings have no statistics"));
  Meter meter(tensors, options.progress);
  const bool asks_the_model = options.threads == 0 && !tensors.empty() && tensors[0].exists();
  detail::ThreadPool pool(asks_the_model ? detail::input_of(tensors[0]).options().threads
                                         : options.threads);
  const std::vector<Batch> batches =
      also || !pool.has_helpers() ? std::vector<Batch>() : batches_of(tensors);
  if (batches.empty()) {
    const Also count = [&](const WeightChunk& chunk) {
      if (also) also(chunk);
      meter.add(chunk.bytes.size());
    };
    Pass(tensors, options.histogram, pool, count).run(found);
  } else {
    run_batches(batches, tensors, found, options.histogram, pool, meter);
  }
  meter.finish();
  return found;
}

Result<void> require_reads_succeeded(std::span<const View> tensors,
                                     std::span<const Result<Statistics>> found) {
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!found[i] && detail::is_failed_read(tensors[i], found[i].error())) return found[i].error();
  }
  return {};
}

}  // namespace onnxmap::measuring
