#include "onnxmap/proto/raw_data.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <ostream>
#include <string_view>
#include <utility>

#include "base/text.hpp"
#include "proto/access.hpp"
#include "proto/payload.hpp"
#include "proto/values.hpp"

namespace onnxmap::proto {

namespace detail {

void Access::defer(RawData& bytes, Bytes run, const std::shared_ptr<const InputOwner>& owner) {
  if (untouched(bytes) == nullptr && !is_unused(bytes)) {
    // Someone may hold a reference to the string, and protobuf would show them the new value.
    return copy_text(emptied(bytes), run, owner.get());
  }
  auto payload = std::make_unique<Payload>(Run{run, run.size()}, owner);
  bytes.reset(nullptr);
  bytes.deferred_ = payload.release();
}

std::string& Access::emptied(RawData& bytes) {
  bytes.clear();
  return *bytes.text_.edit();
}

std::size_t Access::space_used(const RawData& bytes) noexcept {
  if (bytes.is_deferred()) return Payload::of(*bytes.deferred_).space_used();
  return bytes.text_.exists() ? sizeof(std::string) + space_used_by(bytes.text_.get()) : 0;
}

}  // namespace detail

void RawData::stop_deferring(std::size_t keep) {
  if (!is_deferred()) return;
  detail::Payload& payload = detail::Payload::of(*deferred_);
  if (payload.if_untouched() == nullptr) text_.reset(payload.surrender_text(keep));
  if (payload.lends()) return;
  delete &payload;
  deferred_ = nullptr;
}

RawData& RawData::operator=(const RawData& other) {
  if (this == &other) return *this;
  if (const detail::Payload* const payload = detail::Access::untouched(other)) {
    detail::Access::defer(*this, payload->bytes(), payload->owner());
  } else {
    set(other.str());
  }
  return *this;
}

RawData& RawData::operator=(std::string text) {
  stop_deferring(0);
  *text_.edit() = std::move(text);
  return *this;
}

void RawData::set(const std::string& text) {
  const bool is_own = detail::Access::untouched(*this) == nullptr && &text == &str();
  if (is_own) return;
  detail::copy_text(detail::Access::emptied(*this), std::as_bytes(std::span(text)), nullptr);
}

void RawData::set(const void* bytes, std::size_t count) {
  std::string text;
  detail::copy_text(text, {static_cast<const std::byte*>(bytes), count}, nullptr);
  *this = std::move(text);
}

const char* RawData::unaligned_data() const noexcept {
  const detail::Payload* const payload = detail::Access::untouched(*this);
  return payload != nullptr ? onnxmap::detail::as_text(payload->bytes()).data() : data();
}

std::size_t RawData::copy(char* out, std::size_t count, std::size_t start) const {
  const std::string_view part = detail::text_of(*this).substr(start, count);
  const detail::Payload* const payload = detail::Access::untouched(*this);
  detail::for_each_piece(std::as_bytes(std::span(part)), payload ? payload->owner().get() : nullptr,
                         [&](Bytes piece) {
                           std::memcpy(out, piece.data(), piece.size());
                           out += piece.size();
                         });
  return part.size();
}

std::string RawData::substr(std::size_t start, std::size_t count) const {
  return std::string(detail::text_of(*this).substr(start, count));
}

int RawData::order(const char* other, std::size_t other_size) const noexcept {
  return detail::text_of(*this).compare({other, other_size});
}

std::string* RawData::mutable_str() {
  if (const detail::Payload* const payload = detail::Access::untouched(*this)) {
    auto text = std::make_unique<std::string>();
    detail::copy_text(*text, payload->bytes(), payload->owner().get());
    reset(text.release());
  }
  stop_deferring(size());
  return text_.edit();
}

void RawData::clear() noexcept {
  stop_deferring(0);
  text_.clear();
}

std::string* RawData::release() {
  mutable_str();
  std::string* const released = text_.release();
  // The mapping that earlier pointers lead into is kept beside a string.
  if (deferred_ != nullptr) text_.edit();
  return released;
}

void RawData::reset(std::string* from_new) noexcept {
  text_.reset(from_new);
  if (deferred_ != nullptr) delete &detail::Payload::of(*std::exchange(deferred_, nullptr));
}

std::ostream& operator<<(std::ostream& out, const RawData& bytes) {
  return out << detail::text_of(bytes);
}

}  // namespace onnxmap::proto
