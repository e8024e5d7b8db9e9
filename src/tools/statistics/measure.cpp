#include "statistics/measure.hpp"

#include <algorithm>
#include <cstdint>

#include "base/try.hpp"
#include "io/crew.hpp"
#include "statistics/tally.hpp"

namespace onnxmap::measuring {

namespace {

/// A stream's chunks are an eighth of its window, so these are a whole number of pieces.
constexpr std::size_t pieces_per_chunk = 32;
constexpr WeightOptions chunks_of_whole_pieces{.window = 8 * pieces_per_chunk * piece_size};

/// Goes through a stream one tensor at a time, and shares the pieces of each chunk among threads.
class Pass {
 public:
  Pass(std::span<const View> tensors, const StatisticsOptions& options,
       const std::function<void(const WeightChunk&)>& also)
      : options_(options),
        also_(also),
        weights_(tensors, chunks_of_whole_pieces),
        chunks_(weights_.begin()),
        crew_(options.threads) {
    if (!options.progress) return;
    for (const View& tensor : tensors) {
      total_ += tensor.as<TensorView>().value_or(TensorView()).byte_size().value_or(0);
    }
  }

  void run(std::span<Result<Statistics>> found) {
    for (; chunks_ != WeightStream::end(); ++chunks_) {
      Result<Statistics>& result = found[weights_.position()];
      result = read_tensor();
    }
    if (options_.progress) options_.progress(total_, total_);
  }

 private:
  /// Stops at the tensor's last chunk, or at its error.
  Result<Statistics> read_tensor() {
    const Result<WeightChunk>& chunk = *chunks_;
    ONNXMAP_TRY(chunk);
    ONNXMAP_TRY_SET(const detail::Layout layout, detail::layout_of(chunk->tensor));
    Tally tally(*layout.spec, options_.histogram);
    for (; chunk; ++chunks_) {
      add_chunk(*chunk, *layout.spec, layout.count, tally);
      if (chunk->last) return tally.statistics();
    }
    return chunk.error();
  }

  void add_chunk(const WeightChunk& chunk, const schema::ElementSpec& spec, std::uint64_t count,
                 Tally& tally) {
    pieces_.assign((chunk.bytes.size() + piece_size - 1) / piece_size, tally);
    crew_.run(pieces_.size(), [&](std::size_t index) {
      const Bytes rest = chunk.bytes.subspan(index * piece_size);
      const std::uint64_t before = (chunk.offset + index * piece_size) * 8 / spec.bits;
      pieces_[index] = Tally::of(spec, options_.histogram,
                                 rest.first(std::min(piece_size, rest.size())), count - before);
    });
    for (const Tally& piece : pieces_) tally.merge(piece);
    if (also_) also_(chunk);
    done_ += chunk.bytes.size();
    if (options_.progress && done_ - reported_ >= piece_size * 8 && done_ < total_) {
      options_.progress(reported_ = done_, total_);
    }
  }

  const StatisticsOptions& options_;
  const std::function<void(const WeightChunk&)>& also_;
  WeightStream weights_;
  WeightStream::iterator chunks_;
  std::vector<Tally> pieces_;
  io::Crew crew_;
  std::uint64_t total_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t reported_ = 0;
};

}  // namespace

std::vector<Result<Statistics>> measure(std::span<const View> tensors,
                                        const StatisticsOptions& options,
                                        const std::function<void(const WeightChunk&)>& also) {
  // The stream gives every other tensor a chunk or an error.
  std::vector<Result<Statistics>> found(
      tensors.size(), Error(ErrorCode::type_mismatch, "strings have no statistics"));
  Pass(tensors, options, also).run(found);
  return found;
}

}  // namespace onnxmap::measuring
