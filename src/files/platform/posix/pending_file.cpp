#include "platform/pending_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <vector>

#include "base/try.hpp"
#include "platform/path.hpp"
#include "platform/posix/descriptor_path.hpp"
#include "platform/posix/flavor.hpp"

namespace onnxmap::platform {

namespace {

/// Such as `/dev/stdout`, which looks like a regular file when the output is redirected to one.
bool links_to_a_descriptor(const std::filesystem::path& path) {
  return link_target(path).value_or("").native().starts_with("/proc/");
}

/// Plain `fsync` leaves the bytes in the drive's own cache on Apple's systems.
int flush_to_disk(const File& file) noexcept {
#ifdef ONNXMAP_APPLE
  if (::fcntl(file.descriptor(), F_FULLFSYNC) == 0) return 0;
#endif
  int outcome = 0;
  do {
    outcome = ::fsync(file.descriptor());
  } while (outcome != 0 && errno == EINTR);
  return outcome;
}

/// Fails where the system has no files without a name, or could not give them one later.
File create_nameless([[maybe_unused]] const File& folder, [[maybe_unused]] std::uint32_t mode) {
#ifdef ONNXMAP_LINUX
  if (::access("/proc/self/fd", F_OK) == 0) {
    return File(::openat(folder.descriptor(), ".", O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
  }
#endif
  return File(-1);
}

bool link_as(const File& nameless, const File& folder, const std::string& name) {
  return ::linkat(AT_FDCWD, descriptor_path(nameless.descriptor()).data(), folder.descriptor(),
                  name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool is_unsupported(int number) noexcept {
  constexpr std::array numbers{EINVAL, ENOTSUP, EOPNOTSUPP, ENOSYS};
  return std::ranges::find(numbers, number) != numbers.end();
}

/// As a file system without hard links does, or a sandbox, or a `/proc` that is not the real one.
bool forbids_links(int number) noexcept {
  constexpr std::array numbers{EPERM, EACCES, EXDEV, ENOENT, EMLINK};
  return is_unsupported(number) || std::ranges::find(numbers, number) != numbers.end();
}

/// Sends what a file has just gained to disk, so that this overlaps the copying. Any failure comes
/// back from flushing.
void start_writeback([[maybe_unused]] const File& file, [[maybe_unused]] std::uint64_t old_size,
                     [[maybe_unused]] std::uint64_t new_size) noexcept {
#if defined(ONNXMAP_LINUX) && (!defined(__ANDROID__) || __ANDROID_API__ >= 26)
  // Whole steps only: a page that is on its way to disk may stall the next write to it.
  constexpr std::uint64_t step = std::uint64_t{8} << 20U;
  const auto sent = static_cast<off_t>(old_size - old_size % step);
  const auto ready = static_cast<off_t>(new_size - new_size % step);
  if (ready > sent) {
    (void)::sync_file_range(file.descriptor(), sent, ready - sent, SYNC_FILE_RANGE_WRITE);
  }
#endif
}

}  // namespace

Result<void> PendingFile::open(const Permissions& permissions) {
  struct stat old{};
  const bool replaces = ::stat(path_.c_str(), &old) == 0;
  if (!replaces && errno != ENOENT) return failure("cannot create");
  if (replaces && (!S_ISREG(old.st_mode) || links_to_a_descriptor(path_))) {
    return not_replaceable();
  }
  folder_path_ = path_.parent_path() / ".";
  ONNXMAP_TRY(open_folder());

  permissions_ = permissions;
  file_ = create_nameless(folder_, first_mode(permissions));
  if (file_.descriptor() < 0) return create_named();
  grant(permissions, file_);
  return {};
}

Result<void> PendingFile::open_folder() {
  if (folder_.descriptor() >= 0) return {};
  folder_ = File(::open(folder_path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder_.descriptor() < 0) return failure("cannot open its folder");
  return {};
}

Result<void> PendingFile::create_named() {
  std::string name = fresh_temporary_name();
  file_ = File(::openat(folder_.descriptor(), name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC,
                        first_mode(permissions_)));
  if (file_.descriptor() < 0) return failure("cannot create");
  temporary_name_ = std::move(name);
  grant(permissions_, file_);
  return {};
}

Result<void> PendingFile::copy_to_a_named_file() {
  const File nameless = std::move(file_);
  ONNXMAP_TRY(create_named());
  std::vector<std::byte> buffer(std::size_t{1} << 20U);
  for (const std::uint64_t size = std::exchange(written_, 0); written_ < size;) {
    ONNXMAP_TRY_SET(const std::size_t got, read_at(nameless.descriptor(), written_, buffer));
    if (got == 0) return Error(ErrorCode::io_error, "the output shrank", {path_text(path_)});
    ONNXMAP_TRY(write(Bytes(buffer).first(got)));
  }
  return flush();
}

Result<void> PendingFile::give_a_temporary_name() {
  std::string name = fresh_temporary_name();
  if (!link_as(file_, folder_, name)) {
    return forbids_links(errno) ? copy_to_a_named_file() : failure("cannot create");
  }
  temporary_name_ = std::move(name);
  return {};
}

PendingFile::~PendingFile() {
  if (!temporary_name_.empty() && open_folder()) {
    ::unlinkat(folder_.descriptor(), temporary_name_.c_str(), 0);
  }
}

Result<void> PendingFile::write(Bytes bytes) {
  if (!write_at(file_.descriptor(), written_, bytes)) {
    if (errno != EFAULT) return failure("cannot write");
    return Error(ErrorCode::changed,
                 "the source, or one of its data files, was cut short while it was being copied; "
                 "the output is as it was. Try again once nothing is writing to the source");
  }
  start_writeback(file_, written_, written_ + bytes.size());
  written_ += bytes.size();
  return {};
}

Result<void> PendingFile::flush() {
  if (flush_to_disk(file_) != 0) return failure("cannot write");
  return {};
}

Result<void> PendingFile::set_aside() {
  if (temporary_name_.empty()) ONNXMAP_TRY(give_a_temporary_name());
  folder_path_ = absolute_path(folder_path_);  // The working folder may change meanwhile.
  file_ = File(-1);
  folder_ = File(-1);
  return {};
}

Result<void> PendingFile::publish() {
  ONNXMAP_TRY(open_folder());
  const std::string name = path_.filename();
  // A link replaces nothing, so a file that does must go by way of a temporary name.
  if (temporary_name_.empty() && !link_as(file_, folder_, name)) {
    if (errno != EEXIST && !forbids_links(errno)) return failure("cannot create");
    ONNXMAP_TRY(give_a_temporary_name());
  }
  const int folder = folder_.descriptor();
  if (!temporary_name_.empty() &&
      ::renameat(folder, temporary_name_.c_str(), folder, name.c_str()) != 0) {
    return failure("cannot replace");
  }
  temporary_name_.clear();
  // Some file systems cannot flush a folder.
  if (flush_to_disk(folder_) != 0 && !is_unsupported(errno))
    return failure("cannot flush its folder");
  file_ = File(-1);
  folder_ = File(-1);
  return {};
}

}  // namespace onnxmap::platform
