#include "proto/pool.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "platform/fresh_memory.hpp"

namespace onnxmap::proto::detail {

namespace {

constexpr std::size_t smallest_slab = 1024;
constexpr std::size_t largest_slab = std::size_t{8} << 20U;
/// A slab is at most this part of what was taken before it.
constexpr std::size_t slab_share = 4;
/// What a slab counts while its pool still carves it, so that no early death can free it.
constexpr std::size_t open_slab = largest_slab;

void drop_chunks(char* memory, std::size_t count) noexcept {
  auto* const slab = reinterpret_cast<Slab*>(memory);
  if (slab->chunks.fetch_sub(count, std::memory_order_acq_rel) == count) std::free(memory);
}

}  // namespace

void* resize_chunk(void* chunk, std::size_t size) {
  void* const resized = chunk != nullptr ? std::realloc(chunk, size) : std::malloc(size);
  if (resized == nullptr) throw std::bad_alloc();
  if (chunk == nullptr) *static_cast<std::uint32_t*>(resized) = 0;
  return resized;
}

void* allocate(std::size_t size) {
  return static_cast<char*>(resize_chunk(nullptr, prefix_size + size)) + prefix_size;
}

void deallocate(void* object) noexcept {
  if (object == nullptr) return;
  char* const chunk = static_cast<char*>(chunk_of(object));
  const std::uint32_t distance = distance_from_slab(chunk);
  distance != 0 ? drop_chunks(chunk - distance, 1) : std::free(chunk);
}

void* Pool::take_elsewhere(std::size_t step) {
  const std::size_t size = std::min(total_ / slab_share, largest_slab) / 8 * 8;
  if (size < smallest_slab || step > size / slab_share) {
    void* const chunk = resize_chunk(nullptr, step);
    platform::prefer_huge_pages(chunk, step);
    platform::prepare_pages(chunk, step);
    total_ += step;
    return chunk;
  }
  retire();
  void* const memory = resize_chunk(nullptr, size);
  platform::prefer_huge_pages(memory, size);
  platform::prepare_pages(memory, size);
  slab_ = reinterpret_cast<char*>(::new (memory) Slab{open_slab});
  next_ = slab_ + sizeof(Slab);
  end_ = slab_ + size;
  total_ += size;
  return carve(step);
}

void Pool::retire() noexcept {
  if (slab_ != nullptr) drop_chunks(slab_, open_slab - carved_);
  slab_ = next_ = end_ = nullptr;
  carved_ = 0;
}

void Freer::turn_to(char* slab) noexcept {
  if (slab_ != nullptr) drop_chunks(slab_, std::exchange(freed_, 0));
  slab_ = slab;
}

}  // namespace onnxmap::proto::detail
