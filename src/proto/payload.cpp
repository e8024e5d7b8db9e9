#include "proto/payload.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <new>
#include <span>
#include <utility>

#include "onnxmap/data_type.hpp"
#include "onnxmap/proto/raw_data.hpp"
#include "wire/varints.hpp"

namespace onnxmap::proto {

namespace {

std::atomic<bool> aligned_weights{true};

}  // namespace

void set_aligned_weights(bool aligned) noexcept { aligned_weights = aligned; }

namespace detail {

bool weights_are_aligned() noexcept { return aligned_weights; }

std::size_t alignment_of(std::int32_t data_type) noexcept {
  constexpr std::size_t widest = 8;
  const std::size_t bits = bit_width(static_cast<DataType>(data_type));
  return bits == 0 ? widest : std::clamp<std::size_t>(bits / 8, 1, widest);
}

void Run::decode(void* out) const noexcept {
  const std::span<std::byte> numbers(static_cast<std::byte*>(out), count * width);
  if (is_varints) {
    // Fewer are found only if the file has changed since they were counted.
    const std::size_t found = wire::decode_varints(bytes, numbers, width).count;
    std::ranges::fill(numbers.subspan(found * width), std::byte{0});
  } else {
    std::ranges::copy(bytes.first(numbers.size()), numbers.begin());
  }
  if constexpr (std::endian::native != std::endian::little) {
    for (std::size_t i = 0; i < count; ++i) std::ranges::reverse(numbers.subspan(i * width, width));
  }
}

SharedRun* SharedRun::make(const Run& run, std::shared_ptr<const InputOwner> owner) {
  auto* const shared = new SharedRun;
  shared->run = run;
  shared->owner = std::move(owner);
  shared->aligns = weights_are_aligned();
  const bool is_native = !run.is_varints && std::endian::native == std::endian::little;
  // How raw bytes must be aligned is for each tensor to say, so theirs are always a copy.
  if (is_native && run.width > 1 && shared->suits(run.width)) shared->elements = run.bytes.data();
  return shared;
}

void SharedRun::copy_to(void* out, std::size_t count) {
  if (const void* const made = elements.load(std::memory_order_acquire)) {
    std::memcpy(out, made, count * run.width);
    return;
  }
  Run{run.bytes, count, run.width, run.is_varints}.decode(out);
  owner->release_pages(run.bytes);
}

void* SharedRun::surrender_elements() noexcept {
  if (shares.load(std::memory_order_acquire) != 1 || elements == run.bytes.data()) return nullptr;
  return const_cast<void*>(elements.exchange(nullptr));
}

const void* make_elements(Payload& payload) {
  SharedRun& shared = SharedRun::of(&payload);
  if (shared.run.count > std::numeric_limits<std::size_t>::max() / shared.run.width) {
    throw std::bad_alloc();
  }
  void* const made = allocate(shared.run.count * shared.run.width);
  shared.copy_to(made, shared.run.count);
  const void* first = nullptr;
  if (shared.elements.compare_exchange_strong(first, made)) return made;
  deallocate(made);
  return first;
}

void release(Payload* payload) noexcept {
  SharedRun& shared = SharedRun::of(payload);
  if (shared.shares.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  const void* const made = shared.elements;
  if (made != shared.run.bytes.data()) deallocate(const_cast<void*>(made));
  delete &shared;
}

}  // namespace detail

}  // namespace onnxmap::proto
