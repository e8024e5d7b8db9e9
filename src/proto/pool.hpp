#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "onnxmap/proto/detail/storage.hpp"

// Where messages, their strings and their lists live. A model has millions of them, and `malloc`
// for each would take most of the time of a parse; yet any one may be deleted alone, on any thread.
//
// So each lies in a *chunk*, which starts with its origin: how far it is from the start of its
// slab, or zero for a chunk that `malloc` made. A list keeps flags in the origin's low bits.
namespace onnxmap::proto::detail {

/// One block from `malloc`, which is freed with the last of the chunks in it.
struct alignas(8) Slab {
  std::atomic<std::size_t> chunks;
};

/// What stands before a message or a singular string.
inline constexpr std::size_t prefix_size = 8;
inline constexpr std::uint32_t origin_flags = 7;

inline void* chunk_of(void* object) noexcept { return static_cast<char*>(object) - prefix_size; }
inline std::uint32_t distance_from_slab(const void* chunk) noexcept {
  return *static_cast<const std::uint32_t*>(chunk) & ~origin_flags;
}

/// As `realloc`, for a chunk that is in no slab, or for null.
void* resize_chunk(void* chunk, std::size_t size);

/// Carves chunks out of slabs, for one thread. Slabs grow with what has been taken, so that a
/// message never holds much more than it uses.
class Pool {
 public:
  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { retire(); }

  ONNXMAP_INLINE void* take_chunk(std::size_t size) {
    const std::size_t step = (size + 7) / 8 * 8;
    if (step > static_cast<std::size_t>(end_ - next_)) [[unlikely]] {
      return take_elsewhere(step);
    }
    return carve(step);
  }
  ONNXMAP_INLINE void* take(std::size_t size) {
    return static_cast<char*>(take_chunk(prefix_size + size)) + prefix_size;
  }

  /// An object at a multiple of 16. Null if the slab has no room.
  void* take_aligned(std::size_t size) {
    if (2 * prefix_size + size > static_cast<std::size_t>(end_ - next_)) return nullptr;
    next_ += (reinterpret_cast<std::uintptr_t>(next_) + prefix_size) % 16;
    return take(size);
  }
  /// An object, and room for text that lasts as long as it does. Text fills a slab from its end,
  /// so that the objects stay close together.
  ONNXMAP_INLINE std::pair<void*, char*> take_with_text(std::size_t size, std::size_t text_size) {
    if (prefix_size + size + text_size > static_cast<std::size_t>(end_ - next_)) [[unlikely]] {
      void* const both = take(size + text_size);
      return {both, static_cast<char*>(both) + size};
    }
    end_ -= text_size;
    return {take(size), end_};
  }

 private:
  ONNXMAP_INLINE void* carve(std::size_t step) noexcept {
    char* const chunk = next_;
    next_ += step;
    prefetch_beyond(chunk, 2048);
    ++carved_;
    *reinterpret_cast<std::uint32_t*>(chunk) = static_cast<std::uint32_t>(chunk - slab_);
    return chunk;
  }
  ONNXMAP_NOINLINE void* take_elsewhere(std::size_t step);
  void retire() noexcept;

  char* slab_ = nullptr;
  char* next_ = nullptr;
  char* end_ = nullptr;
  std::size_t carved_ = 0;
  std::size_t total_ = 0;
};

/// Frees chunks. Neighbours in a message are neighbours in a slab, so it counts those by itself,
/// and tells the slab once.
class Freer {
 public:
  Freer() = default;
  Freer(const Freer&) = delete;
  Freer& operator=(const Freer&) = delete;
  ~Freer() {
    if (slab_ != nullptr) turn_to(nullptr);
  }

  ONNXMAP_INLINE void free(void* chunk) noexcept {
    const std::uint32_t distance = distance_from_slab(chunk);
    char* const slab = static_cast<char*>(chunk) - distance;
    if (slab != slab_) [[unlikely]] {
      if (distance == 0) return std::free(chunk);
      turn_to(slab);
    }
    ++freed_;
  }

 private:
  ONNXMAP_NOINLINE void turn_to(char* slab) noexcept;

  char* slab_ = nullptr;
  std::size_t freed_ = 0;
};

}  // namespace onnxmap::proto::detail
