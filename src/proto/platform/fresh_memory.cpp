#include "platform/fresh_memory.hpp"

#include <cstdint>

#if defined(__linux__) && !defined(ONNXMAP_PORTABLE)

#include <sys/mman.h>
#include <unistd.h>

namespace onnxmap::platform {

namespace {

std::size_t system_page() noexcept { return static_cast<std::size_t>(::getpagesize()); }

/// Only for the pages that lie wholly inside, since the rest belong to someone else.
void advise_inside(const void* start, std::size_t size, int advice) noexcept {
  const std::size_t page = system_page();
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(start) % page;
  if (size < before + page) return;
  ::madvise(static_cast<char*>(const_cast<void*>(start)) + before, (size - before) / page * page,
            advice);
}

}  // namespace

void prefer_huge_pages(void* start, std::size_t size) noexcept {
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (size >= 2 * huge_page) advise_inside(start, size, MADV_HUGEPAGE);
}

void prepare_pages(void* start, std::size_t size) noexcept {
  constexpr int populate_write = 23;  // Linux 5.14 has it, but older headers do not.
  if (size < std::size_t{32} << 10U) return;
  // Memory that is used again has its pages, and it takes a while to be told so for each.
  char* const middle = static_cast<char*>(start) + size / 2;
  unsigned char state = 0;
  ::mincore(middle - reinterpret_cast<std::uintptr_t>(middle) % system_page(), 1, &state);
  if ((state & 1U) == 0) advise_inside(start, size, populate_write);
}

void discard_private_pages(const void* start, std::size_t size) noexcept {
  advise_inside(start, size, MADV_DONTNEED);
}

}  // namespace onnxmap::platform

#else

namespace onnxmap::platform {

void prefer_huge_pages(void* /*start*/, std::size_t /*size*/) noexcept {}
void prepare_pages(void* /*start*/, std::size_t /*size*/) noexcept {}
void discard_private_pages(const void* /*start*/, std::size_t /*size*/) noexcept {}

}  // namespace onnxmap::platform

#endif
