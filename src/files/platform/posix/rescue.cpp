#include "platform/posix/rescue.hpp"

#include <sys/mman.h>

#include "platform/posix/flavor.hpp"
#include "platform/posix/pages.hpp"

#ifdef ONNXMAP_LINUX

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string_view>

#include "platform/posix/descriptor_path.hpp"

namespace onnxmap::platform {

namespace {

/// Null if it cannot be told.
const char* folder_of(int descriptor) noexcept {
  static std::array<char, PATH_MAX> path;  // A signal's stack may be small.
  const ssize_t length =
      ::readlink(descriptor_path(descriptor).data(), path.data(), path.size() - 1);
  if (length <= 0) return nullptr;
  const std::string_view whole(path.data(), static_cast<std::size_t>(length));
  path[whole.rfind('/') + 1] = '\0';
  return path.data();
}

bool copy_stretch(int from, int to, std::int64_t at, std::int64_t end) noexcept {
  if (::lseek(to, at, SEEK_SET) != at) return false;
  while (at < end) {
    const auto most = static_cast<std::size_t>(std::min<std::int64_t>(end - at, largest_transfer));
    off_t position = at;
    // The first clones where it can, but stays within one file system.
    long done = ::syscall(SYS_copy_file_range, from, &position, to, nullptr, most, 0U);
    if (done <= 0) done = ::sendfile(to, from, &position, most);
    if (done == 0 || (done < 0 && errno != EINTR)) return false;
    at = position;
  }
  return true;
}

/// Holes stay holes.
bool copy_range(int from, int to, std::int64_t begin, std::int64_t end) noexcept {
  while (begin < end) {
    const off_t data = ::lseek(from, begin, SEEK_DATA);
    if (data < 0 && errno != ENXIO) return false;
    if (data < 0) break;
    begin = std::min<std::int64_t>(::lseek(from, data, SEEK_HOLE), end);
    if (begin < 0 || !copy_stretch(from, to, data, begin)) return false;
  }
  return ::ftruncate(to, end) == 0;
}

/// Other threads see the old pages or the new, and never a gap.
bool put_over(std::span<std::byte> pages, void* replacement) noexcept {
  if (replacement == MAP_FAILED) return false;
  if (::mremap(replacement, pages.size(), pages.size(), MREMAP_MAYMOVE | MREMAP_FIXED,
               pages.data()) != MAP_FAILED) {
    return true;
  }
  ::munmap(replacement, pages.size());
  return false;
}

bool fits_in_memory(std::size_t size) noexcept {
  struct sysinfo machine{};
  return ::sysinfo(&machine) == 0 && size / machine.mem_unit < machine.totalram / 2;
}

/// It is shared memory, since releasing the pages of private memory would zero them.
bool move_to_memory(std::span<std::byte> pages) noexcept {
  void* const copy =
      ::mmap(nullptr, pages.size(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (copy == MAP_FAILED) return false;
  std::memcpy(copy, pages.data(), pages.size());
  ::mprotect(copy, pages.size(), PROT_READ);
  return put_over(pages, copy);
}

/// Truncating a file takes away even the pages that a private mapping has copied from it.
bool move_written_pages(std::span<std::byte> pages, int copy, off_t offset) noexcept {
  void* const fresh = ::mmap(nullptr, pages.size(), PROT_READ | PROT_WRITE,
                             copy < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_PRIVATE, copy, offset);
  if (fresh == MAP_FAILED) return false;
  bool is_clean = true;
  for (std::size_t at = 0; at < pages.size(); at += page_size()) {
    std::byte* const page = static_cast<std::byte*>(fresh) + at;
    const std::size_t size = std::min(page_size(), pages.size() - at);
    if (std::memcmp(page, &pages[at], size) == 0) continue;
    std::memcpy(page, &pages[at], size);
    is_clean = false;
  }
  if (is_clean) ::madvise(fresh, pages.size(), MADV_DONTNEED);
  return put_over(pages, fresh);
}

}  // namespace

std::optional<File> copy_to_an_unnamed_file(int descriptor, MappedRange range) noexcept {
  const std::uint64_t end = range.offset + range.bytes.size();
  rlimit largest{};
  // Writing past it would raise SIGXFSZ.
  if (::getrlimit(RLIMIT_FSIZE, &largest) != 0 || end > largest.rlim_cur) return std::nullopt;
  const std::array<const char*, 4> folders{folder_of(descriptor), std::getenv("TMPDIR"), "/var/tmp",
                                           "/tmp"};
  for (const char* const folder : folders) {
    if (folder == nullptr) continue;
    File copy(::open(folder, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600));
    if (copy.descriptor() >= 0 &&
        copy_range(descriptor, copy.descriptor(),
                   static_cast<std::int64_t>(range.offset - range.offset % page_size()),
                   static_cast<std::int64_t>(end))) {
      return copy;
    }
  }
  return std::nullopt;
}

bool move_mapping(MappedRange range, MapAs mode, const std::optional<File>& copy) noexcept {
  const std::span<std::byte> pages = from_its_page(range.bytes);
  const std::uint64_t start = range.offset - (pages.size() - range.bytes.size());
  if (mode == MapAs::read_only) {
    if (!copy) return fits_in_memory(pages.size()) && move_to_memory(pages);
    return put_over(pages, ::mmap(nullptr, pages.size(), PROT_READ, MAP_SHARED, copy->descriptor(),
                                  static_cast<off_t>(start)));
  }
  constexpr std::size_t step = std::size_t{2} << 20U;  // It bounds the memory that is resident.
  for (std::size_t at = 0; at < pages.size(); at += step) {
    if (!move_written_pages(pages.subspan(at, std::min(step, pages.size() - at)),
                            copy ? copy->descriptor() : -1,
                            copy ? static_cast<off_t>(start + at) : 0)) {
      return false;
    }
  }
  return true;
}

bool put_zeros_over(Bytes part) noexcept {
  const std::span<std::byte> pages = from_its_page(part);
  return put_over(pages,
                  ::mmap(nullptr, pages.size(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

void revoke_mapping(Bytes mapped, int descriptor) noexcept {
  constexpr off_t past_any_model = off_t{1} << 43U;
  const std::span<std::byte> pages = from_its_page(mapped);
  put_over(pages, ::mmap(nullptr, pages.size(), PROT_READ, MAP_SHARED, descriptor, past_any_model));
}

}  // namespace onnxmap::platform

#else

namespace onnxmap::platform {

std::optional<File> copy_to_an_unnamed_file(int /*descriptor*/, MappedRange /*range*/) noexcept {
  return std::nullopt;
}

bool move_mapping(MappedRange /*range*/, MapAs /*mode*/,
                  const std::optional<File>& /*copy*/) noexcept {
  return false;
}

bool put_zeros_over(Bytes part) noexcept {
  const std::span<std::byte> pages = from_its_page(part);
  return ::mmap(pages.data(), pages.size(), PROT_READ, MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1, 0) !=
         MAP_FAILED;
}

void revoke_mapping(Bytes /*mapped*/, int /*descriptor*/) noexcept {}

}  // namespace onnxmap::platform

#endif
