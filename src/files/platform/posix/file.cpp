#include "platform/file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <ctime>

#include "platform/posix/flavor.hpp"
#include "platform/system_error.hpp"

#ifdef ONNXMAP_LINUX
#include <sys/sysmacros.h>
#endif

namespace onnxmap::platform {

namespace {

constexpr Moment moment_of(std::int64_t seconds, std::int64_t nanoseconds) noexcept {
  // Anyone may set a time of modification that is centuries away, so this wraps.
  return static_cast<Moment>(static_cast<std::uint64_t>(seconds) * one_second +
                             static_cast<std::uint64_t>(nanoseconds));
}

constexpr Moment moment_of(const timespec& time) noexcept {
  return moment_of(time.tv_sec, time.tv_nsec);
}

#ifdef __APPLE__
constexpr auto time_of_change = &stat::st_ctimespec;
constexpr auto time_of_modification = &stat::st_mtimespec;
#else
constexpr auto time_of_change = &stat::st_ctim;
constexpr auto time_of_modification = &stat::st_mtim;
#endif

FileStatus status_from(const struct stat& status) noexcept {
  return {.id = {static_cast<std::uint64_t>(status.st_dev), status.st_ino},
          .is_regular = S_ISREG(status.st_mode),
          .size = static_cast<std::uint64_t>(status.st_size),
          .hard_links = status.st_nlink,
          .changed = moment_of(status.*time_of_change),
          .modified = moment_of(status.*time_of_modification),
          .mode = status.st_mode & 0777U,
          .owner = status.st_uid,
          .group = status.st_gid};
}

// Android stops a program that calls `statx` before version 11. Apple's time of birth will not do,
// since it moves when a file is given an earlier time of modification.
#if defined(ONNXMAP_LINUX) && defined(STATX_BTIME) && !defined(__ANDROID__)

/// Nothing if `statx` fails, as it does in older kernels and sandboxes.
std::optional<FileStatus> full_status(int folder, const char* name, int flags) noexcept {
  struct statx found{};
  if (::statx(folder, name, flags | (folder == AT_FDCWD ? 0 : AT_EMPTY_PATH) | AT_STATX_FORCE_SYNC,
              STATX_BASIC_STATS | STATX_BTIME, &found) != 0) {
    return std::nullopt;
  }
  const auto moment = [](const auto& time) { return moment_of(time.tv_sec, time.tv_nsec); };
  const bool is_regular = S_ISREG(found.stx_mode);
  const bool has_birth = is_regular && (found.stx_mask & STATX_BTIME) != 0;
  return FileStatus{.id = {makedev(found.stx_dev_major, found.stx_dev_minor), found.stx_ino,
                           has_birth ? moment(found.stx_btime) : 0},
                    .is_regular = is_regular,
                    .size = found.stx_size,
                    .hard_links = found.stx_nlink,
                    .changed = moment(found.stx_ctime),
                    .modified = moment(found.stx_mtime),
                    .mode = found.stx_mode & 0777U,
                    .owner = found.stx_uid,
                    .group = found.stx_gid};
}

#else

std::optional<FileStatus> full_status(int /*folder*/, const char* /*name*/,
                                      int /*flags*/) noexcept {
  return std::nullopt;
}

#endif

/// Opening without waiting keeps a FIFO from holding us up. But a regular file whose lease is being
/// called back, as Samba and NFS servers take them, is worth waiting for.
int open_patiently(int folder, const std::filesystem::path& name, int flags) noexcept {
  while (true) {
    const int descriptor = ::openat(folder, name.c_str(), flags | O_CLOEXEC);
    if (descriptor >= 0) return descriptor;
    if (errno == EWOULDBLOCK && (flags & O_NONBLOCK) != 0) {
      flags &= ~O_NONBLOCK;
    } else if (errno != EINTR) {
      return -1;
    }
  }
}

/// Meeting a link gives `forbidden_location`.
Result<File> open_in(int folder, const std::filesystem::path& name, int flags) {
  const int descriptor = open_patiently(folder, name, flags | O_NOFOLLOW);
  if (descriptor >= 0) return File(descriptor);

  const int number = errno;
  struct stat status{};
  if (::fstatat(folder, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0 &&
      S_ISLNK(status.st_mode)) {
    return link_on_the_way();
  }
  return system_error(number, "cannot open");
}

}  // namespace

Moment file_clock_now() noexcept {
  timespec now{};
#ifdef ONNXMAP_LINUX
  ::clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return moment_of(now);
#else
  // Stamps may come from a clock that is a tick behind, and no kernel's tick is this long.
  ::clock_gettime(CLOCK_REALTIME, &now);
  return moment_of(now) - one_second / 50;
#endif
}

std::error_code last_failure() noexcept { return {errno, std::generic_category()}; }

Result<File> File::open_for_reading(const std::filesystem::path& path) {
  if (path.native().find('\0') != std::string::npos) return path_with_nul();
  const int descriptor = open_patiently(AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
  if (descriptor < 0) return system_error(errno, "cannot open");
  return File(descriptor);
}

Result<File> open_without_links(const std::filesystem::path& root,
                                const std::filesystem::path& path) {
#ifdef ONNXMAP_LINUX
  constexpr int as_folder = O_PATH | O_DIRECTORY;  // It needs no right to list the folder.
#else
  constexpr int as_folder = O_RDONLY | O_DIRECTORY;
#endif
  constexpr int as_file = O_RDONLY | O_NONBLOCK | O_NOCTTY;
  Result<File> at = open_in(AT_FDCWD, root, as_folder);
  auto part = std::next(path.begin(), std::distance(root.begin(), root.end()));
  while (at && part != path.end()) {
    const std::filesystem::path& name = *part++;
    if (!name.empty()) {
      at = open_in(at->descriptor(), name, part == path.end() ? as_file : as_folder);
    }
  }
  return at;
}

std::size_t descriptor_limit() noexcept {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<std::size_t>(std::min<rlim_t>(limit.rlim_cur, INT_MAX));
}

std::size_t longest_path() noexcept { return PATH_MAX; }

Result<std::size_t> read_at(int descriptor, std::uint64_t offset, std::span<std::byte> into) {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t got =
        ::pread(descriptor, into.data() + done, std::min(into.size() - done, largest_transfer),
                static_cast<off_t>(offset + done));
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) return system_error(errno, "cannot read");
    if (got == 0) break;
    done += static_cast<std::size_t>(got);
  }
  return done;
}

bool write_at(int descriptor, std::uint64_t offset, Bytes bytes) noexcept {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t taken =
        ::pwrite(descriptor, &bytes[done], std::min(bytes.size() - done, largest_transfer),
                 static_cast<off_t>(offset + done));
    if (taken < 0 && errno != EINTR) return false;
    if (taken > 0) done += static_cast<std::size_t>(taken);
  }
  return true;
}

Result<File> File::duplicate(int descriptor) {
  const int copy = ::fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (copy < 0) return system_error(errno, "cannot keep the descriptor");
  return File(copy);
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

Result<FileStatus> regular_file_status(int descriptor) {
  const std::optional<FileStatus> found = current_status_of(descriptor);
  if (!found) return system_error(errno, "cannot examine");
  if (found->is_regular) return *found;
  struct stat status{};
  return irregular_file(::fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode));
}

std::optional<FileStatus> current_status_of(int descriptor) noexcept {
  const std::optional<FileStatus> found = full_status(descriptor, "", 0);
  return found ? found : status_of(descriptor);
}

std::optional<FileStatus> status_of(int descriptor) noexcept {
  struct stat status{};
  if (::fstat(descriptor, &status) != 0) return std::nullopt;
  return status_from(status);
}

void wait_for_truncation([[maybe_unused]] int descriptor) noexcept {
#ifdef ONNXMAP_LINUX
  ::lseek(descriptor, 0, SEEK_DATA);  // It takes the lock that truncating holds.
#endif
}

std::optional<FileStatus> status_at(const std::filesystem::path& path, AtLink at_link) noexcept {
  const int flags = at_link == AtLink::stop ? AT_SYMLINK_NOFOLLOW : 0;
  if (auto found = full_status(AT_FDCWD, path.c_str(), flags)) return found;
  struct stat status{};
  if (::fstatat(AT_FDCWD, path.c_str(), &status, flags) != 0) return std::nullopt;
  return status_from(status);
}

}  // namespace onnxmap::platform
