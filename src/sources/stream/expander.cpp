#include "stream/expander.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"

namespace onnxmap::stream {

Result<Bytes> Expander::next(Bytes& in, bool is_last) {
  if (!knows_compression_) {
    const Bytes part = in.first(std::min(in.size(), detail::signature_size - signature_.size()));
    signature_.insert(signature_.end(), part.begin(), part.end());
    in = in.subspan(part.size());
    if (signature_.size() < detail::signature_size && !is_last) return Bytes();
    ONNXMAP_TRY_SET(decompressor_, Decompressor::make(detail::compression_of(signature_)));
    knows_compression_ = true;
    unread_signature_ = signature_;
    if (decompressor_) expanded_.resize(buffer_size);
  }
  while (has_more_waiting_ || !unread_signature_.empty() || !in.empty()) {
    Result<Bytes> plain = expand(unread_signature_.empty() ? in : unread_signature_);
    if (!plain || !plain->empty()) return plain;
  }
  if (is_last && decompressor_) ONNXMAP_TRY(decompressor_->finish());
  if (is_last && progress_) progress_(taken_, taken_);
  return Bytes();
}

Result<Bytes> Expander::expand(Bytes& in) {
  const std::size_t before = in.size();
  ONNXMAP_TRY_SET(const Bytes plain,
                  decompressor_ ? decompressor_->expand(in, expanded_) : std::exchange(in, {}));
  has_more_waiting_ = decompressor_ && plain.size() == expanded_.size();
  taken_ += before - in.size();
  given_ += plain.size();
  if (std::max(taken_, given_) > limits_.max_stream) {
    return Error(ErrorCode::limit_exceeded,
                 detail::concat("the stream is longer than ", limits_.max_stream,
                                " bytes; raise the stream limit (--max-stream) if you trust it"));
  }
  ONNXMAP_TRY(check_expansion(given_, limits_.free_expansion));
  if (progress_) progress_(taken_, total_ > taken_ ? total_ : 0);
  return plain;
}

Result<void> Expander::check_expansion(std::uint64_t size, std::uint64_t free) const {
  const std::uint64_t counted = size - std::min(size, free);
  if (!decompressor_ || limits_.max_expansion == 0 || counted / limits_.max_expansion <= taken_) {
    return {};
  }
  return Error(ErrorCode::limit_exceeded,
               detail::concat(
                   "the stream expands to more than ", limits_.max_expansion,
                   " times its size; raise the expansion limit (--max-expansion) if you trust it"));
}

}  // namespace onnxmap::stream
