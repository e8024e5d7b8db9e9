#include "onnxmap/proto/raw_data.hpp"

#include <memory>
#include <ostream>
#include <string_view>
#include <utility>

#include "base/text.hpp"
#include "proto/access.hpp"
#include "proto/payload.hpp"

namespace onnxmap::proto {

namespace {

std::string_view text_of(const RawData& bytes) noexcept {
  return {bytes.unaligned_data(), bytes.size()};
}

void copy_run(const detail::SharedRun& shared, std::string& out) {
  out = onnxmap::detail::as_text(shared.run.bytes);
  shared.owner->release_pages(shared.run.bytes);
}

template <class Pointer>
void swap_atomics(std::atomic<Pointer>& a, std::atomic<Pointer>& b) noexcept {
  a.store(b.exchange(a.load(std::memory_order_relaxed)), std::memory_order_relaxed);
}

}  // namespace

void detail::Access::share(RawData& bytes, SharedRun* counted) {
  PayloadShare incoming;
  incoming.reset(counted);
  // Someone may hold a reference to the string, and protobuf would show them the new value.
  if (std::string* const text = bytes.text_) copy_run(*counted, *text);
  std::swap(bytes.share_.payload, incoming.payload);
  bytes.shared_size_ = counted->run.bytes.size();
  bytes.data_ = nullptr;
  bytes.is_shared_ = true;
}

RawData& RawData::operator=(const RawData& other) {
  if (this == &other) return *this;
  if (other.is_shared_) {
    detail::Access::share(*this, detail::SharedRun::of(other.share_.payload).share());
  } else {
    set(other.unaligned_data(), other.size());
  }
  return *this;
}

RawData& RawData::operator=(std::string text) {
  if (text_ == nullptr) text_ = new std::string;
  *text_ = std::move(text);
  is_shared_ = false;
  share_.reset(nullptr);
  return *this;
}

void RawData::set(const void* bytes, std::size_t count) {
  *this = count != 0 ? std::string(static_cast<const char*>(bytes), count) : std::string();
}

const char* RawData::unaligned_data() const noexcept {
  if (!is_shared_) return own().data();
  if (const std::string* const text = text_.load(std::memory_order_acquire)) return text->data();
  return onnxmap::detail::as_text(detail::SharedRun::of(share_.payload).run.bytes).data();
}

std::size_t RawData::copy(char* out, std::size_t count, std::size_t start) const {
  return text_of(*this).copy(out, count, start);
}

std::string RawData::substr(std::size_t start, std::size_t count) const {
  return std::string(text_of(*this).substr(start, count));
}

int RawData::order(const char* other, std::size_t other_size) const noexcept {
  return text_of(*this).compare({other, other_size});
}

const std::string& RawData::make_text() const {
  std::string* first = text_.load(std::memory_order_acquire);
  if (first != nullptr) return *first;
  auto made = std::make_unique<std::string>();
  copy_run(detail::SharedRun::of(share_.payload), *made);
  return text_.compare_exchange_strong(first, made.get()) ? *made.release() : *first;
}

const char* RawData::choose_data() const {
  detail::SharedRun& shared = detail::SharedRun::of(share_.payload);
  const void* chosen = shared.run.bytes.data();
  if (const std::string* const text = text_.load(std::memory_order_acquire)) {
    chosen = text->data();
  } else if (!shared.suits(alignment_)) {
    chosen = shared.elements.load(std::memory_order_acquire);
    if (chosen == nullptr) chosen = detail::make_elements(shared);
  }
  const char* first = nullptr;
  const auto* const bytes = static_cast<const char*>(chosen);
  return data_.compare_exchange_strong(first, bytes) ? bytes : first;
}

std::string* RawData::mutable_str() {
  if (is_shared_) {
    make_text();
    is_shared_ = false;
    // A pointer that `data()` gave must outlast this call, so only then is the share kept.
    if (data_ == nullptr || data_ == own().data()) share_.reset(nullptr);
  }
  if (text_ == nullptr) text_ = new std::string;
  return text_;
}

void RawData::clear() noexcept {
  if (std::string* const text = text_) text->clear();
  is_shared_ = false;
  share_.reset(nullptr);
}

std::string* RawData::release() {
  mutable_str();
  std::string* const released = text_.exchange(nullptr);
  clear();
  return released;
}

void RawData::reset(std::string* from_new) noexcept {
  clear();
  delete text_.exchange(from_new);
}

void RawData::swap(RawData& other) noexcept {
  swap_atomics(text_, other.text_);
  swap_atomics(data_, other.data_);
  std::swap(share_.payload, other.share_.payload);
  std::swap(shared_size_, other.shared_size_);
  std::swap(alignment_, other.alignment_);
  std::swap(is_shared_, other.is_shared_);
}

void RawData::align_for(std::int32_t data_type) noexcept {
  const auto alignment = static_cast<std::uint8_t>(detail::alignment_of(data_type));
  if (alignment > alignment_) data_.store(nullptr, std::memory_order_relaxed);
  alignment_ = alignment;
}

std::ostream& operator<<(std::ostream& out, const RawData& bytes) { return out << text_of(bytes); }

}  // namespace onnxmap::proto
