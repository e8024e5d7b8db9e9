#include "stream/intake.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "base/out_of_memory.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/document.hpp"
#include "open/input.hpp"
#include "platform/path.hpp"
#include "views/access.hpp"

namespace onnxmap::stream {

Intake::Intake(StreamHandler& handler, const StreamOptions& options,
               const std::filesystem::path& path)
    : name_(options.name.empty() ? platform::path_text(path) : options.name),
      limits_(options.limits),
      progress_(options.progress) {
  // Opening nothing checks the options, and anchors their folders, as for any document.
  const MessageType any =
      options.message_type == MessageType::model ? MessageType::graph : options.message_type;
  const Result<Document> empty = Document::open(Memory(), any, options.open);
  if (!empty) {
    failure_ = empty.error();
    return;
  }
  StreamOptions anchored = options;
  anchored.open = detail::input_of(*empty).options();
  detail::Origin origin{name_, platform::path_text(platform::absolute_path(path))};
  origin.note_surroundings(options.open.external);
  const platform::Moment now = platform::file_clock_now();
  if (const auto status = platform::status_at(path); status && status->is_regular) {
    origin.file.emplace(*status, now);
  }
  plain_ = std::make_unique<PlainReader>(handler, origin, anchored);
}

Error Intake::named(const Error& error) const { return {error.code(), error.reason(), {name_}}; }

template <class Work>
Result<void> Intake::guarded(Work work) {
  if (failure_) return *failure_;
  try {
    Result<void> outcome = work();
    if (!outcome) failure_ = outcome.error();
    return outcome;
  } catch (const std::bad_alloc&) {
    plain_.reset();
    failure_ = named(detail::no_memory_left());
    return *failure_;
  }
}

Result<void> Intake::push(Bytes in) {
  return guarded([&]() -> Result<void> {
    if (signature_.size() < detail::signature_size) {
      const Bytes part = in.first(std::min(in.size(), detail::signature_size - signature_.size()));
      signature_.insert(signature_.end(), part.begin(), part.end());
      in = in.subspan(part.size());
      if (signature_.size() < detail::signature_size) return {};
      ONNXMAP_TRY(choose_compression());
    }
    return feed(in);
  });
}

Result<void> Intake::finish() {
  Result<void> outcome = guarded([&]() -> Result<void> {
    if (signature_.size() < detail::signature_size) {
      ONNXMAP_TRY(choose_compression());
    }
    if (decompressor_) {
      if (const Result<void> whole = decompressor_->finish(); !whole) return named(whole.error());
    }
    ONNXMAP_TRY(plain_->check_end());
    if (progress_) progress_(taken_, taken_);
    return plain_->deliver_root();
  });
  if (outcome) failure_ = named({ErrorCode::invalid_argument, "the stream has already ended"});
  return outcome;
}

Result<void> Intake::choose_compression() {
  decompressor_ = Decompressor::make(detail::compression_of(signature_));
  if (decompressor_) expanded_.resize(buffer_size);
  return feed(signature_);
}

Result<void> Intake::feed(Bytes in) {
  for (bool waiting = false; waiting || !in.empty();) {
    const std::size_t before = in.size();
    const Result<Bytes> plain =
        decompressor_ ? decompressor_->expand(in, expanded_) : std::exchange(in, {});
    if (!plain) return named(plain.error());
    waiting = decompressor_ && plain->size() == expanded_.size();
    taken_ += before - in.size();
    given_ += plain->size();
    ONNXMAP_TRY(check_sizes());
    ONNXMAP_TRY(plain_->push(*plain));
    if (progress_) progress_(taken_, total_ > taken_ ? total_ : 0);
  }
  return {};
}

Result<void> Intake::check_sizes() const {
  using detail::concat;
  if (std::max(taken_, given_) > limits_.max_stream) {
    return named({ErrorCode::limit_exceeded,
                  concat("the stream is longer than ", limits_.max_stream,
                         " bytes; raise the stream limit (--max-stream) if you trust it")});
  }
  const std::uint64_t counted = given_ - std::min(given_, limits_.free_expansion);
  if (!decompressor_ || limits_.max_expansion == 0 || counted / limits_.max_expansion <= taken_) {
    return {};
  }
  return named(
      {ErrorCode::limit_exceeded,
       concat("the stream expands to more than ", limits_.max_expansion,
              " times its size; raise the expansion limit (--max-expansion) if you trust it")});
}

}  // namespace onnxmap::stream
