#include "remote/receivers.hpp"

#include <algorithm>
#include <utility>

#include "base/error_kinds.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "remote/ascii.hpp"

namespace onnxmap::remote {

namespace {

using detail::concat;

Error web_page() {
  return {ErrorCode::permission_denied,
          "the server sent an HTML page, probably a login form or an error, in place of the file; "
          "use the address of the raw file, with credentials if it needs them"};
}

Error replaced() { return detail::changed_since_opening("the file on the server"); }

Error too_many_bytes() {
  return {ErrorCode::io_error, "the server sent more bytes than the range that was asked for"};
}

/// Some stores send a part with the status of a whole. Its length then shows that it is a part.
bool is_part(const Reply& reply) {
  const std::optional<ContentRange> sent = reply.content_range();
  return reply.status() == 206 || (sent && sent->length == reply.content_length());
}

Result<void> require_the_file_as_it_is(const Reply& reply) {
  if (reply.status() == 200 && reply.is_html() && !is_part(reply)) return web_page();
  if (!reply.is_compressed()) return {};
  return Error(ErrorCode::io_error,
               "the server compresses the file (Content-Encoding), though it was asked not to");
}

/// How much of the range the reply has, from its start on.
Result<std::size_t> length_sent(const Reply& reply, std::uint64_t offset, std::size_t length) {
  const std::optional<ContentRange> sent = reply.content_range();
  if (!sent) return Error(ErrorCode::io_error, "the server sent no valid Content-Range");
  const std::uint64_t body = reply.content_length().value_or(sent->length);
  if (sent->offset == offset && body == sent->length && body <= length) {
    return static_cast<std::size_t>(body);
  }
  return Error(ErrorCode::io_error,
               concat("the server sent another range than was asked for: ", body,
                      " bytes at offset ", sent->offset, ", not ", length, " at ", offset));
}

}  // namespace

Result<void> require_version(const Version& expected, const Version& found) {
  const bool resized = expected.size && found.size && *expected.size != *found.size;
  return resized || expected.validator != found.validator ? replaced() : Result<void>();
}

std::string OpeningReceiver::range() const { return concat("0-", most_ - 1); }

Result<bool> OpeningReceiver::begin(const Reply& reply) {
  bytes.clear();
  version = {std::nullopt, reply.validator(), reply.has_strong_validator()};
  age = reply.age_of_the_file();
  gives_ranges = false;
  expected_ = 0;
  is_html_ = reply.is_html();
  if (reply.status() == 416) {
    // Only an empty file has no first byte, unless the server refuses all ranges.
    if (reply.field("content-range").ends_with("/0")) version.size = 0;
    return false;
  }
  ONNXMAP_TRY(require_the_file_as_it_is(reply));
  if (is_part(reply)) {
    const std::optional<ContentRange> sent = reply.content_range();
    if (sent && !sent->file_size) return false;
    version.size = sent.value_or(ContentRange()).file_size;
    ONNXMAP_TRY_SET(expected_, length_sent(reply, 0, most_));
  } else {
    // A range that covers the file may be answered with the file.
    version.size = reply.content_length();
    if (!version.size || *version.size >= most_) return false;
    expected_ = static_cast<std::size_t>(*version.size);
  }
  gives_ranges = true;
  return true;
}

Result<void> OpeningReceiver::take(Bytes part) {
  if (part.size() > expected_ - bytes.size()) return too_many_bytes();
  bytes.insert(bytes.end(), part.begin(), part.end());
  // A data file has no signature, so a page in its place would pass for weights.
  if (is_html_ && has_all() && trimmed(detail::as_text(bytes)).starts_with('<')) return web_page();
  return {};
}

std::string RangeReceiver::range() const {
  return concat(wanted_.offset, "-", wanted_.offset + wanted_.into.size() - 1);
}

Result<bool> RangeReceiver::begin(const Reply& reply) {
  taken_ = 0;
  if (reply.status() == 416) return replaced();
  ONNXMAP_TRY(require_the_file_as_it_is(reply));
  const std::optional<std::uint64_t> size =
      reply.content_range().value_or(ContentRange()).file_size;
  ONNXMAP_TRY(require_version(*version_, {size, reply.validator()}));
  if (!is_part(reply)) {
    return Error(ErrorCode::io_error, "the server gave a range at first, and now ignores Range");
  }
  ONNXMAP_TRY_SET(sent_, length_sent(reply, wanted_.offset, wanted_.into.size()));
  return true;
}

Result<void> RangeReceiver::take(Bytes part) {
  if (part.size() > sent_ - taken_) return too_many_bytes();
  std::copy_n(part.data(), part.size(), wanted_.into.data() + taken_);
  taken_ += part.size();
  return {};
}

bool RangeReceiver::go_on_to_the_rest() {
  wanted_ = {wanted_.offset + taken_, wanted_.into.subspan(taken_)};
  return !wanted_.into.empty();
}

Result<bool> WholeReceiver::begin(const Reply& reply) {
  if (reply.status() != 200) {
    return Error(ErrorCode::io_error,
                 "the server answered with a range, though none was asked for");
  }
  ONNXMAP_TRY(require_the_file_as_it_is(reply));
  Version found{reply.content_length(), reply.validator(), reply.has_strong_validator()};
  if (version_.is_strong) {
    ONNXMAP_TRY(require_version(version_, found));
    if (!found.size) found.size = version_.size;
  } else if (handed_on_ == 0 || can_start_again_) {
    handed_on_ = 0;
  } else {
    return Error(ErrorCode::io_error,
                 "the connection was lost, and the server gives no validator to resume by");
  }
  version_ = std::move(found);
  received_ = 0;
  return true;
}

Result<void> WholeReceiver::take(Bytes part) {
  const std::uint64_t known = std::min<std::uint64_t>(handed_on_ - received_, part.size());
  received_ += part.size();
  if (known == part.size()) return {};
  const std::uint64_t offset = std::exchange(handed_on_, received_);
  Result<void> taken = (*sink_)(offset, part.subspan(static_cast<std::size_t>(known)));
  sink_failed = !taken;
  return taken;
}

}  // namespace onnxmap::remote
