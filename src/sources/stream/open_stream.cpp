#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/try.hpp"
#include "io/file_content.hpp"
#include "open/input.hpp"
#include "open/ranged_input.hpp"
#include "platform/scratch_file.hpp"
#include "ranges/structure.hpp"
#include "stream/expander.hpp"
#include "stream/plain_reader.hpp"
#include "stream/raw_input.hpp"
#include "views/access.hpp"
#include "write/privacy.hpp"

namespace onnxmap {

namespace stream {

namespace {

/// The plain bytes of a stream, in an unnamed file, in memory or nowhere. In all else it stands for
/// the source that they came from, if there is one.
class SpooledSource final : public ByteSource {
 public:
  SpooledSource(std::optional<platform::File> file, bool in_memory,
                std::shared_ptr<ByteSource> original, std::string name)
      : file_(std::move(file)),
        in_memory_(in_memory),
        original_(std::move(original)),
        name_(std::move(name)) {}

  static Result<std::shared_ptr<SpooledSource>> make(const RawInput& input, const PayloadUse& use,
                                                     std::string name) {
    std::optional<platform::File> file;
    if (use.keep && !use.in_memory) {
      ONNXMAP_TRY_SET(file, platform::create_scratch_file());
    }
    return std::make_shared<SpooledSource>(std::move(file), use.in_memory, input.source,
                                           std::move(name));
  }

  Result<void> append(Bytes plain) {
    if (file_) ONNXMAP_TRY(platform::write_to_scratch_file(*file_, size_, plain));
    if (in_memory_) held_.insert(held_.end(), plain.begin(), plain.end());
    size_ += plain.size();
    return {};
  }

  std::uint64_t size() const override { return size_; }
  std::string name() const override { return name_; }
  std::string identity() const override { return original_ ? original_->identity() : ""; }
  bool is_thread_safe() const override { return !original_ || original_->is_thread_safe(); }
  bool is_distant() const override { return original_ && original_->is_distant(); }

  Result<std::uint64_t> read(std::span<const ReadRequest> requests) override {
    if (file_) return io::read_requests(file_->descriptor(), 0, requests);
    if (!in_memory_) return Error(ErrorCode::io_error, "the stream's weights were not kept");
    std::uint64_t given = 0;
    for (const auto& [offset, into] : requests) {
      const auto first = held_.begin() + static_cast<std::ptrdiff_t>(offset);
      std::copy(first, first + std::ssize(into), into.data());
      given += into.size();
    }
    return given;
  }

  Result<std::shared_ptr<ByteSource>> open_data_file(std::string_view location) override {
    if (original_) return original_->open_data_file(location);
    return Error(ErrorCode::not_found,
                 "the stream has no path, so it needs a base folder for its data files "
                 "(--base-folder)");
  }

 private:
  std::optional<platform::File> file_;
  bool in_memory_;
  std::deque<std::byte> held_;
  std::shared_ptr<ByteSource> original_;
  std::string name_;
  std::uint64_t size_ = 0;
};

/// A stream's bytes after decompression. Each call's are valid until the next call.
class PlainInput {
 public:
  explicit PlainInput(const RawInput& input)
      : input_(&input), expander_(input.options, input.size), buffer_(buffer_size) {}

  /// The first bytes, which `next` gives again. Fewer than `least` only if there are no more.
  Result<Bytes> peek(std::size_t least) {
    while (start_.size() < least) {
      ONNXMAP_TRY_SET(const Bytes plain, expand());
      if (plain.empty()) break;
      start_.insert(start_.end(), plain.begin(), plain.end());
    }
    peeked_ = start_;
    return peeked_;
  }

  /// None only at the end.
  Result<Bytes> next() {
    if (!peeked_.empty()) return std::exchange(peeked_, {});
    return expand();
  }

  const Expander& expander() const noexcept { return expander_; }

 private:
  Result<Bytes> expand() {
    if (is_used_up_) return Bytes();
    ONNXMAP_TRY_SET(Bytes plain, expander_.next(unread_, has_ended_));
    while (plain.empty() && !has_ended_) {
      ONNXMAP_TRY_SET(const std::size_t got, input_->read(buffer_));
      unread_ = Bytes(buffer_).first(got);
      has_ended_ = got == 0;
      ONNXMAP_TRY_SET(plain, expander_.next(unread_, has_ended_));
    }
    is_used_up_ = plain.empty();
    return plain;
  }

  const RawInput* input_;
  Expander expander_;
  std::vector<std::byte> buffer_;
  Bytes unread_;  ///< Of the buffer.
  bool has_ended_ = false;
  bool is_used_up_ = false;
  std::vector<std::byte> start_;
  Bytes peeked_;
};

/// Lets the splitter of payloads read a stream. Every plain byte also goes to the spool, and to the
/// reader of events if there is one.
class StreamWindow final : public detail::ForwardReader {
 public:
  StreamWindow(const RawInput& input, PlainInput& plain, SpooledSource& spool, PlainReader* events)
      : ForwardReader(unknown_size),
        input_(&input),
        plain_(&plain),
        spool_(&spool),
        events_(events) {}

  Result<Bytes> at(std::uint64_t offset, std::size_t least) override {
    drop_before(offset);
    while (window_.size() < least && size_ == unknown_size) {
      // The next bytes overwrite these.
      if (!window_.empty() && !is_joined_) joined_.assign(window_.begin(), window_.end());
      if (is_joined_) joined_.erase(joined_.begin(), joined_.end() - std::ssize(window_));
      is_joined_ = !window_.empty();
      ONNXMAP_TRY_SET(window_, next_plain());
      if (is_joined_) {
        joined_.insert(joined_.end(), window_.begin(), window_.end());
        window_ = joined_;
      }
      drop_before(offset);
    }
    ONNXMAP_TRY(check_structure(offset + std::min(least, window_.size()) - skipped_));
    return window_;
  }

  void skip(std::uint64_t /*offset*/, std::uint64_t length) override { skipped_ += length; }
  std::uint64_t limit() const noexcept override { return input_->options.limits.max_record; }

 private:
  void drop_before(std::uint64_t offset) noexcept {
    const std::uint64_t ahead = spool_->size() - std::min(offset, spool_->size());
    window_ =
        window_.last(static_cast<std::size_t>(std::min<std::uint64_t>(window_.size(), ahead)));
  }

  /// None only at the end.
  Result<Bytes> next_plain() {
    ONNXMAP_TRY_SET(const Bytes plain, plain_->next());
    if (plain.empty()) size_ = spool_->size();
    ONNXMAP_TRY(spool_->append(plain));
    if (events_ != nullptr) ONNXMAP_TRY(events_->push(plain));
    return plain;
  }

  Result<void> check_structure(std::uint64_t size) const {
    const StreamLimits& limits = input_->options.limits;
    const std::uint64_t also_held = events_ != nullptr ? events_->footprint() : 0;
    if (size + also_held > limits.max_record) return too_much_to_hold(limits.max_record);
    // A report spends hundreds of bytes on a message of two, so little structure comes for free.
    constexpr std::uint64_t free_structure = std::uint64_t{4} << 20U;
    return plain_->expander().check_expansion(size, free_structure);
  }

  const RawInput* input_;
  PlainInput* plain_;
  SpooledSource* spool_;
  PlainReader* events_;
  /// It ends with the latest plain byte.
  Bytes window_;
  /// Holds the window while that has bytes of more than one read.
  std::vector<std::byte> joined_;
  bool is_joined_ = false;
  std::uint64_t skipped_ = 0;
};

Result<Document> open_message(const RawInput& input, PlainInput& plain, const PayloadUse& use) {
  const Result<std::shared_ptr<SpooledSource>> made = SpooledSource::make(input, use, "");
  if (!made) return input.named(made.error());
  const std::shared_ptr<SpooledSource>& spool = *made;
  std::optional<PlainReader> events;
  if (use.handler != nullptr) events.emplace(*use.handler, input.origin, input.options);

  const MessageType type = input.options.message_type;
  OpenOptions options = input.options.open;
  StreamWindow window(input, plain, *spool, events ? &*events : nullptr);
  Result<detail::Structure> structure = detail::read_structure(window, type, options.limits);
  const Result<io::Content> content = structure ? io::Content::of(spool) : structure.error();
  if (!content)
    return content.error().file().empty() ? input.named(content.error()) : content.error();

  // The reading stops at damage, so a lazy model would silently lack the rest.
  options.verify = Verify::eager;
  Result<Document> document = detail::open_input(
      std::make_unique<detail::RangedInput>(*content, *std::move(structure), input.origin, options),
      type);
  if (document && events) ONNXMAP_TRY(events->finish());
  return document;
}

/// Null unless it has that format.
Result<std::shared_ptr<SpooledSource>> keep_if_it_has(const OtherFormat& format,
                                                      const RawInput& input, PlainInput& plain,
                                                      bool in_memory) {
  ONNXMAP_TRY_SET(const Bytes start, plain.peek(OtherFormat::telling_size));
  ONNXMAP_TRY_SET(const bool has_it, format.has_start(start));
  if (!has_it) return std::shared_ptr<SpooledSource>();
  ONNXMAP_TRY_SET(auto spool,
                  SpooledSource::make(input, {.in_memory = in_memory}, input.origin.given_path));
  while (true) {
    ONNXMAP_TRY_SET(const Bytes next, plain.next());
    if (next.empty()) return spool;
    ONNXMAP_TRY(spool->append(next));
  }
}

}  // namespace

Result<Document> open_document(const RawInput& input, const PayloadUse& use) {
  PlainInput plain(input);
  return open_message(input, plain, use);
}

Result<Document> open_document(const RawInput& input, const PayloadUse& use,
                               const OtherFormat& other) {
  PlainInput plain(input);
  const auto kept = keep_if_it_has(other, input, plain, use.in_memory);
  if (!kept) return kept.error().file().empty() ? input.named(kept.error()) : kept.error();
  if (*kept == nullptr) return open_message(input, plain, use);
  ONNXMAP_TRY_SET(Document document, other.open(*kept));
  if (const auto& file = input.origin.file) {
    ONNXMAP_TRY(write::note_made_from(document, {file->status()}));
  }
  return document;
}

}  // namespace stream

Result<Document> open_stream_document(const StreamInput& input, const StreamOptions& options) {
  ONNXMAP_TRY_SET(const stream::RawInput raw, stream::RawInput::open(input, options));
  return stream::open_document(raw, {});
}

Result<Model> open_stream(const StreamInput& input, const StreamOptions& options) {
  if (options.message_type != MessageType::model) {
    return Error(ErrorCode::invalid_argument, "use open_stream_document for another message");
  }
  ONNXMAP_TRY_SET(Document document, open_stream_document(input, options));
  return detail::Access::model(std::move(document));
}

}  // namespace onnxmap
