#include <memory>
#include <new>
#include <vector>

#include "base/error_kinds.hpp"
#include "base/try.hpp"
#include "onnxmap/stream.hpp"
#include "stream/expander.hpp"
#include "stream/plain_reader.hpp"
#include "stream/raw_input.hpp"

namespace onnxmap {

namespace stream {

/// Turns a stream as it comes into a handler's events, and keeps the first failure.
class EventReader {
 public:
  EventReader(StreamHandler& handler, const Result<RawInput>& input)
      : input_(input.value_or({})), expander_(input_.options, input_.size) {
    if (input) {
      plain_ = std::make_unique<PlainReader>(handler, input_.origin, input_.options);
    } else {
      outcome_ = input.error();
    }
  }

  Result<void> push(Bytes in, bool is_last) {
    if (!outcome_) return outcome_;
    try {
      outcome_ = deliver(in, is_last);
    } catch (const std::bad_alloc&) {
      plain_.reset();
      outcome_ = input_.named(detail::no_memory_left());
    }
    if (!outcome_ || !is_last) return outcome_;
    outcome_ = input_.named({ErrorCode::invalid_argument, "the stream has already ended"});
    return {};
  }

 private:
  Result<void> deliver(Bytes in, bool is_last) {
    for (;;) {
      const Result<Bytes> plain = expander_.next(in, is_last);
      if (!plain) return input_.named(plain.error());
      if (plain->empty()) return is_last ? plain_->finish() : Result<void>();
      ONNXMAP_TRY(plain_->push(*plain));
    }
  }

  RawInput input_;
  Expander expander_;
  /// Null if the options were refused.
  std::unique_ptr<PlainReader> plain_;
  Result<void> outcome_;
};

}  // namespace stream

StreamHandler::~StreamHandler() = default;

struct StreamReader::State {
  stream::EventReader events;
};

StreamReader::StreamReader(StreamHandler& handler, const StreamOptions& options)
    : state_(new State{{handler, stream::RawInput::placeless(options)}}) {}
StreamReader::StreamReader(StreamReader&& other) noexcept = default;
StreamReader& StreamReader::operator=(StreamReader&& other) noexcept = default;
StreamReader::~StreamReader() = default;

Result<void> StreamReader::push(Bytes bytes) { return state_->events.push(bytes, false); }

Result<void> StreamReader::finish() { return state_->events.push({}, true); }

Result<void> read_stream(const StreamInput& input, StreamHandler& handler,
                         const StreamOptions& options) {
  ONNXMAP_TRY_SET(const stream::RawInput raw, stream::RawInput::open(input, options));
  stream::EventReader events(handler, raw);
  std::vector<std::byte> buffer(stream::buffer_size);
  for (;;) {
    const Result<std::size_t> got = raw.read(buffer);
    if (!got) return raw.named(got.error());
    ONNXMAP_TRY(events.push(Bytes(buffer).first(*got), *got == 0));
    if (*got == 0) return {};
  }
}

}  // namespace onnxmap
