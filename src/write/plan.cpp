#include "write/plan.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/error_kinds.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "io/resident_set.hpp"
#include "onnxmap/weight_stream.hpp"
#include "open/input.hpp"
#include "views/errors.hpp"
#include "views/left_out.hpp"

namespace onnxmap::write {

namespace {

constexpr std::size_t copy_step = std::size_t{4} << 20U;

/// Gathers small pieces for the sink, and passes large ones straight on.
class Emitter {
 public:
  explicit Emitter(const Sink& sink) : sink_(sink) {}

  Result<void> copy(Bytes bytes, const io::Region* region) {
    while (!bytes.empty()) {
      const Bytes step = bytes.first(std::min(bytes.size(), copy_step));
      bytes = bytes.subspan(step.size());
      if (region != nullptr) {
        region->prefetch(bytes.first(std::min(bytes.size(), copy_step)));
        resident_.touch(*region, step);
      }
      ONNXMAP_TRY(region != nullptr ? region->unless_changed([&] { return put(step); })
                                    : put(step));
    }
    return {};
  }

  Result<void> read(const detail::Source& source, detail::Range range) {
    bool sink_failed = false;
    Result<void> done =
        detail::input_of(source).content().visit(range.offset, range.length, [&](Bytes bytes) {
          Result<void> taken = put(bytes);
          sink_failed = !taken;
          return taken;
        });
    return done || sink_failed ? done : detail::in_file(done.error(), source.name());
  }

  Result<void> zeros(std::uint64_t count) {
    ONNXMAP_TRY_SET(const std::size_t padded, detail::size_to_hold(buffer_.size() + count));
    buffer_.resize(padded);
    return drain_if_full();
  }

  /// Takes one tensor's chunks from the range.
  Result<void> tensor(WeightStream::iterator& chunks, std::uint64_t size) {
    for (bool last = false; !last; ++chunks) {
      const Result<WeightChunk>& chunk = *chunks;
      if (!chunk) return chunk.error();
      const std::uint64_t end = chunk->offset + chunk->bytes.size();
      last = chunk->last;
      if (last ? end != size : end > size) {
        return detail::error_at(chunk->tensor, ErrorCode::changed,
                                "the file changed while it was being read");
      }
      ONNXMAP_TRY(put(chunk->bytes));
    }
    return {};
  }

  Result<void> produce(const Producer& producer, std::uint64_t size) {
    std::uint64_t given = 0;
    ONNXMAP_TRY(producer([&](Bytes bytes) {
      given += bytes.size();
      return given <= size ? copy(bytes, nullptr) : Result<void>();
    }));
    if (given == size) return {};
    return Error(ErrorCode::size_mismatch,
                 detail::concat("a tensor of ", size, " bytes was given ", given));
  }

  Result<void> drain() {
    if (buffer_.empty()) return {};
    Result<void> done = sink_(buffer_);
    buffer_.clear();
    return done;
  }

 private:
  static constexpr std::size_t large_piece = std::size_t{64} << 10U;
  static constexpr std::size_t full_buffer = std::size_t{1} << 20U;

  Result<void> put(Bytes bytes) {
    if (bytes.size() < large_piece) {
      buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
      return drain_if_full();
    }
    ONNXMAP_TRY(drain());
    return sink_(bytes);
  }

  Result<void> drain_if_full() { return buffer_.size() < full_buffer ? Result<void>() : drain(); }

  const Sink& sink_;
  std::vector<std::byte> buffer_;
  io::ResidentSet resident_{4 * copy_step};
};

}  // namespace

void Plan::add_text(std::string_view text) { set_text(pieces_.emplace_back(), text); }

void Plan::set_text(Piece& piece, std::string_view text) {
  size_ = size_ - piece.size + text.size();
  piece = {.kind = Kind::text, .size = text.size(), .text = texts_.size()};
  texts_ += text;
}

void Plan::add_bytes(Bytes bytes, const detail::Source* source) {
  if (source != nullptr && bytes.data() == copied_up_to_ && pieces_.back().source == source) {
    bytes = {pieces_.back().data, bytes.data() + bytes.size()};
    size_ -= pieces_.back().size;
    pieces_.pop_back();
  }
  const std::uint64_t size = source != nullptr ? range_of(*source, bytes).length : bytes.size();
  add({size == bytes.size() ? Kind::bytes : Kind::range, size, bytes.data(), source});
  copied_up_to_ = bytes.data() + bytes.size();
}

void Plan::add_zeros(std::uint64_t count) { add({Kind::zeros, count}); }

void Plan::add_data(const TensorData& data) {
  add({data.producer != nullptr ? Kind::produced : Kind::tensor, data.size});
  data.producer != nullptr ? producers_.push_back(*data.producer) : tensors_.push_back(data.tensor);
}

void Plan::add_filled(Filler filler, std::uint64_t size) {
  add({Kind::produced, size});
  producers_.emplace_back([filler = std::move(filler), size](const Sink& sink) -> Result<void> {
    ONNXMAP_TRY_SET(const std::size_t held, detail::size_to_hold(size));
    std::vector<std::byte> whole(held);
    ONNXMAP_TRY(filler(whole));
    return sink(whole);
  });
}

void Plan::add(const Piece& piece) {
  pieces_.push_back(piece);
  size_ += piece.size;
}

std::map<std::uint64_t, std::uint64_t> Plan::ranges_copied_from(
    const detail::Source& source) const {
  std::map<std::uint64_t, std::uint64_t> ends;
  for (const Piece& piece : pieces_) {
    if (piece.source != &source || piece.size == 0) continue;
    const std::uint64_t begin = source.offset_of(piece.data);
    ends[begin] = std::max(ends[begin], begin + piece.size);
  }
  // A message that was copied a second time may lie inside another range.
  std::uint64_t furthest = 0;
  for (auto& [begin, end] : ends) end = furthest = std::max(furthest, end);
  return ends;
}

Result<void> Plan::write(const Sink& sink) const {
  WeightStream weights(std::span<const View>(tensors_), {.order = WeightOrder::listed});
  WeightStream::iterator chunks = weights.begin();
  const Bytes texts = std::as_bytes(std::span(texts_));
  auto producer = producers_.begin();
  Emitter emitter(sink);
  for (const Piece& piece : pieces_) {
    Result<void> done;
    switch (piece.kind) {
      case Kind::text:
        done = emitter.copy(texts.subspan(piece.text, detail::held_size(piece.size)), nullptr);
        break;
      case Kind::bytes:
        done = emitter.copy(
            {piece.data, static_cast<std::size_t>(piece.size)},
            piece.source != nullptr ? &detail::input_of(*piece.source).region() : nullptr);
        break;
      case Kind::range:
        done = emitter.read(*piece.source, {piece.source->offset_of(piece.data), piece.size});
        break;
      case Kind::zeros: done = emitter.zeros(piece.size); break;
      case Kind::tensor: done = emitter.tensor(chunks, piece.size); break;
      case Kind::produced: done = emitter.produce(*producer++, piece.size); break;
    }
    if (!done) return done;
  }
  return emitter.drain();
}

}  // namespace onnxmap::write
