#include "proto/payload.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <mutex>
#include <new>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "onnxmap/proto/raw_data.hpp"
#include "platform/fresh_memory.hpp"
#include "platform/string_layout.hpp"
#include "wire/varints.hpp"

namespace onnxmap::proto {

namespace {

std::atomic<bool> aligned_weights{true};

/// A mapping of less takes more time than a copy does, and saves hardly a page.
constexpr std::size_t smallest_borrowed = std::size_t{16} << 10U;
constexpr std::size_t smallest_page = 4096;

}  // namespace

void set_aligned_weights(bool aligned) noexcept { aligned_weights = aligned; }

namespace detail {

bool weights_are_aligned() noexcept { return aligned_weights; }

void Run::decode(void* out, std::size_t wanted, const InputOwner* owner) const noexcept {
  const std::span<std::byte> numbers(static_cast<std::byte*>(out), wanted * width);
  if (is_varints) {
    if (owner != nullptr) owner->move_to(bytes.data());
    platform::prepare_pages(out, numbers.size());
    // Fewer are found only if the file has changed since they were counted.
    const std::size_t found = wire::decode_varints(bytes, numbers, width).count;
    std::ranges::fill(numbers.subspan(found * width), std::byte{0});
    if (owner != nullptr) owner->move_past(bytes);
  } else {
    for_each_piece(bytes.first(numbers.size()), owner, [&](Bytes piece) {
      std::byte* const place = numbers.data() + (piece.data() - bytes.data());
      platform::prepare_pages(place, piece.size());
      std::memcpy(place, piece.data(), piece.size());
    });
  }
  if constexpr (std::endian::native != std::endian::little) {
    for (std::size_t i = 0; i < wanted; ++i)
      std::ranges::reverse(numbers.subspan(i * width, width));
  }
}

void append_piece(std::string& out, Bytes piece) {
  platform::prepare_pages(out.data() + out.size(), piece.size());
  out += onnxmap::detail::as_text(piece);
}

void copy_text(std::string& empty, Bytes bytes, const InputOwner* owner) {
  empty.reserve(bytes.size());
  for_each_piece(bytes, owner, [&](Bytes piece) { append_piece(empty, piece); });
}

void* Deferred::make() { return Payload::of(*this).make_value(); }

Payload::Payload(const Run& run, std::shared_ptr<const InputOwner> owner) noexcept
    : run_(run), owner_(std::move(owner)), may_borrow_(!weights_are_aligned()) {
  count = run.count;
}

Payload::~Payload() {
  void* const value = made.load(std::memory_order_relaxed);
  if (value == nullptr) return;
  if (!is_text()) {
    if (!lends()) ::operator delete(value);
    return;
  }
  auto* const text = static_cast<std::string*>(value);
  if (lends()) platform::stop_borrowing(*text);
  delete text;
}

std::size_t Payload::space_used() const noexcept {
  return sizeof *this + (if_untouched() != nullptr || lends() ? 0 : count * run_.width);
}

void* Payload::make_value() {
  const std::scoped_lock lock(making_);
  if (if_untouched() != nullptr) {
    made.store(is_text() ? make_text() : make_numbers(), std::memory_order_release);
  }
  return made.load(std::memory_order_relaxed);
}

char* Payload::map_privately(std::size_t size) {
  const onnxmap::io::Region& region = owner_->region();
  if (!may_borrow_ || size < smallest_borrowed || !region.is_mapping()) return nullptr;
  // A file's last page may be used to its end, but there is none after it.
  const auto last = reinterpret_cast<std::uintptr_t>(run_.bytes.data()) + size - 1;
  const bool passes_the_end = last > reinterpret_cast<std::uintptr_t>(&region.bytes().back());
  if (passes_the_end && last % smallest_page == 0) return nullptr;
  Result<Memory> mapped = region.map_privately({run_.bytes.data(), size});
  if (!mapped) return nullptr;
  mapping_ = std::move(mapped->owner);
  return reinterpret_cast<char*>(const_cast<std::byte*>(mapped->bytes.data()));
}

std::string* Payload::make_text() {
  auto text = std::make_unique<std::string>();
  if (char* const mapped = platform::strings_can_borrow() ? map_privately(count + 1) : nullptr) {
    mapped[count] = '\0';
    platform::construct_borrower(text.get(), {mapped, count});
  } else {
    copy_text(*text, run_.bytes, owner_.get());
  }
  return text.release();
}

void* Payload::make_numbers() {
  const bool is_native = !run_.is_varints && std::endian::native == std::endian::little;
  if (char* const mapped = is_native ? map_privately(run_.bytes.size()) : nullptr) return mapped;
  if (count > std::numeric_limits<std::size_t>::max() / run_.width) throw std::bad_alloc();
  void* const numbers = ::operator new(count * run_.width);
  decode(numbers, count);
  return numbers;
}

std::string* Payload::surrender_text(std::size_t keep) {
  auto* const text = static_cast<std::string*>(made.load(std::memory_order_relaxed));
  if (lends()) {
    const Bytes borrowed = std::as_bytes(std::span(*text));
    std::string own;
    own.reserve(keep);
    detail::for_each_piece(borrowed, nullptr, [&](Bytes piece) {
      append_piece(own, piece.first(std::min(piece.size(), keep - own.size())));
      platform::discard_private_pages(piece.data(), piece.size());
    });
    platform::stop_borrowing(*text);
    text->swap(own);
  }
  made.store(nullptr, std::memory_order_relaxed);
  return text;
}

}  // namespace detail

}  // namespace onnxmap::proto
