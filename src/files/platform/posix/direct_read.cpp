#include "platform/direct_read.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <new>

#include "platform/posix/flavor.hpp"
#include "platform/posix/pages.hpp"
#include "platform/system_error.hpp"

namespace onnxmap::platform {

namespace {

#if defined(ONNXMAP_LINUX) || defined(ONNXMAP_APPLE)

#ifdef ONNXMAP_APPLE
using PageState = char;
#else
using PageState = unsigned char;
#endif

bool is_nearly_all_resident(Bytes part) noexcept {
  std::array<PageState, 2048> states{};
  const std::span<std::byte> whole = from_its_page(part);
  const std::size_t pages = std::min((whole.size() - 1) / page_size() + 1, states.size());
  if (::mincore(whole.data(), std::min(whole.size(), pages * page_size()), states.data()) != 0) {
    return true;
  }
  const auto missing =
      std::count_if(states.begin(), states.begin() + static_cast<std::ptrdiff_t>(pages),
                    [](PageState state) { return (state & 1) == 0; });
  return static_cast<std::size_t>(missing) * 16 <= pages;
}

#endif

#if defined(ONNXMAP_LINUX) && defined(RWF_NOWAIT) && !defined(__ANDROID__)
#define ONNXMAP_SAMPLES_THE_CACHE

/// Only root and the file's owner get a true answer from `mincore`. To others, Linux says that
/// every page is cached.
bool may_see_the_cache_of(const File& file) noexcept {
  struct stat status{};
  const uid_t user = ::geteuid();
  return user == 0 || (::fstat(file.descriptor(), &status) == 0 && status.st_uid == user);
}

/// Asking brings a missing page in. So each call asks about other pages, and about several.
bool are_samples_cached(const File& file, std::uint64_t offset, std::size_t length) noexcept {
  constexpr std::size_t samples = 4;
  const std::size_t stride = length / samples + 1;
  const std::size_t first = static_cast<std::size_t>(file_clock_now()) % stride;
  (void)::posix_fadvise(file.descriptor(), 0, 0, POSIX_FADV_RANDOM);
  bool cached = true;
  for (std::size_t at = first; cached && at < length; at += stride) {
    char byte = 0;
    const iovec into{&byte, 1};
    cached =
        ::preadv2(file.descriptor(), &into, 1, static_cast<off_t>(offset + at), RWF_NOWAIT) >= 0 ||
        errno != EAGAIN;
  }
  (void)::posix_fadvise(file.descriptor(), 0, 0, POSIX_FADV_NORMAL);
  return cached;
}

#endif

}  // namespace

bool set_direct([[maybe_unused]] const File& file, [[maybe_unused]] bool on) noexcept {
#if defined(ONNXMAP_LINUX)
  return ::fcntl(file.descriptor(), F_SETFL, on ? O_DIRECT : 0) == 0;
#elif defined(ONNXMAP_APPLE)
  return ::fcntl(file.descriptor(), F_NOCACHE, on ? 1 : 0) != -1;
#else
  return !on;
#endif
}

Result<std::size_t> read_directly(const File& file, std::uint64_t offset,
                                  std::span<std::byte> into) {
  std::size_t done = 0;
  // A read that ends between two blocks has met the end of the file.
  while (done < into.size() && done % direct_alignment == 0) {
    const ssize_t got =
        ::pread(file.descriptor(), into.data() + done,
                std::min(into.size() - done, largest_transfer), static_cast<off_t>(offset + done));
    if (got < 0 && errno == EINTR) continue;
    if (got < 0 && errno == EINVAL) {
      return Error(ErrorCode::unsupported, "direct reads are refused");
    }
    if (got < 0) return system_error(errno, "cannot read");
    if (got == 0) break;
    done += static_cast<std::size_t>(got);
  }
  return done;
}

bool is_cached(Bytes part, [[maybe_unused]] const File& file,
               [[maybe_unused]] std::uint64_t offset) noexcept {
  if (part.empty()) return true;
#ifdef ONNXMAP_SAMPLES_THE_CACHE
  if (!may_see_the_cache_of(file)) return are_samples_cached(file, offset, part.size());
#endif
#if defined(ONNXMAP_LINUX) || defined(ONNXMAP_APPLE)
  return is_nearly_all_resident(part);
#else
  return true;
#endif
}

std::shared_ptr<std::byte[]> allocate_for_direct_reads(std::size_t size) {
  // In huge pages, a read is pinned at once and goes to the disk in one piece.
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  const std::size_t reserved = size + huge_page;
  void* const start =
      ::mmap(nullptr, reserved, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  void* aligned = start;
  std::size_t room = reserved;
  std::align(huge_page, size, aligned, room);
#ifdef ONNXMAP_LINUX
  (void)::madvise(aligned, size, MADV_HUGEPAGE);
#endif
  return {static_cast<std::byte*>(aligned),
          [start, reserved](std::byte* /*aligned*/) { ::munmap(start, reserved); }};
}

}  // namespace onnxmap::platform
