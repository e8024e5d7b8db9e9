#include "stream/plain_reader.hpp"

#include <algorithm>
#include <cstdint>

#include "base/text.hpp"
#include "views/errors.hpp"
#include "views/identify.hpp"

namespace onnxmap::stream {

namespace {

constexpr std::size_t telling_zeros = 4096;

/// Adds from the front of `in` until there are `size` bytes. False if that is still to come.
bool fill_up(std::vector<std::byte>& bytes, std::size_t size, Bytes in) {
  const Bytes part = in.first(std::min(in.size(), size - bytes.size()));
  bytes.insert(bytes.end(), part.begin(), part.end());
  return bytes.size() == size;
}

}  // namespace

PlainReader::PlainReader(StreamHandler& handler, const detail::Origin& origin,
                         const StreamOptions& options)
    : parser_(handler, origin, options), type_(options.message_type), name_(origin.given_path) {}

Result<void> PlainReader::push(Bytes in) {
  const bool knows_start = fill_up(start_, detail::identifying_size, in);
  if (!refusal_) {
    const std::uint64_t before = parser_.offset();
    Result<void> parsed = parser_.push(in);
    if (parsed || parser_.refusal() == Refusal::none) return parsed;
    refusal_ = parsed.error();
    in = in.subspan(parser_.offset() - before);
  }
  const bool knows_sequel = parser_.refusal() != Refusal::zeros ||
                            fill_up(sequel_, telling_zeros, in) || !detail::is_all_zeros(sequel_);
  return knows_start && knows_sequel ? diagnose(*refusal_) : Result<void>();
}

Result<void> PlainReader::finish() {
  if (refusal_) return diagnose(*refusal_);
  if (const Result<void> whole = parser_.check_end(); !whole) return diagnose(whole.error());
  const bool suspect = type_ == MessageType::model && !parser_.root_has("producer_name") &&
                       detail::starts_as_a_tensor(start_);
  const std::optional<Error> other =
      suspect ? detail::identify(start_, type_, name_) : std::nullopt;
  return other ? *other : parser_.deliver_root();
}

Error PlainReader::diagnose(const Error& refusal) const {
  if (const std::optional<Error> other = detail::identify(start_, type_, name_)) return *other;
  if (parser_.refusal() != Refusal::zeros || !detail::is_all_zeros(sequel_)) return refusal;
  return {ErrorCode::zero_padded,
          detail::explain_zero_padding(refusal.offset().value_or(0)),
          {name_, refusal.field_path(), refusal.offset()}};
}

}  // namespace onnxmap::stream
