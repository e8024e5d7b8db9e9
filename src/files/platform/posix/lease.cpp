#include "platform/posix/lease.hpp"

#include "platform/posix/flavor.hpp"

#ifdef ONNXMAP_LINUX

#include <fcntl.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "platform/posix/descriptor_path.hpp"

namespace onnxmap::platform {

namespace {

/// FUSE and network mounts may grant a lease too, but a writer elsewhere does not wait for it.
bool is_on_a_local_file_system(int descriptor) noexcept {
  constexpr std::array<std::uint32_t, 13> local{
      0x0000EF53,  // ext2, ext3 and ext4
      0x58465342,  // XFS
      0x9123683E,  // Btrfs
      0x2FC12FC1,  // ZFS
      0xF2F52010,  // F2FS
      0xCA451A4E,  // bcachefs
      0x01021994,  // tmpfs
      0x858458F6,  // ramfs
      0x794C7630,  // overlay
      0x73717368,  // SquashFS
      0xE0F5E1E2,  // EROFS
      0x00004D44,  // FAT
      0x2011BAB0,  // exFAT
  };
  struct statfs mount{};
  return ::fstatfs(descriptor, &mount) == 0 &&
         std::ranges::find(local, static_cast<std::uint32_t>(mount.f_type)) != local.end();
}

}  // namespace

std::optional<File> open_anew(int descriptor) noexcept {
  File file(::open(descriptor_path(descriptor).data(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  return file.descriptor() >= 0 ? std::optional(std::move(file)) : std::nullopt;
}

std::optional<File> take_lease(int descriptor, Opened opened) noexcept {
  if (!is_on_a_local_file_system(descriptor)) return std::nullopt;
  std::optional<File> file = open_anew(descriptor);
  if (!file && opened == Opened::for_others_too) return std::nullopt;
  if (!file) file.emplace(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
  // By default the signal goes to the calling thread, and to no one once that has ended.
  claim_lease(file->descriptor());
  if (::fcntl(file->descriptor(), F_SETSIG, lease_signal) != 0 ||
      ::fcntl(file->descriptor(), F_SETLEASE, F_RDLCK) != 0) {
    return std::nullopt;
  }
  return file;
}

bool is_lease_undisturbed(int leased) noexcept { return ::fcntl(leased, F_GETLEASE) == F_RDLCK; }

void claim_lease(int leased) noexcept { ::fcntl(leased, F_SETOWN, ::getpid()); }

bool end_lease(int leased) noexcept { return ::fcntl(leased, F_SETLEASE, F_UNLCK) == 0; }

}  // namespace onnxmap::platform

#else

namespace onnxmap::platform {

std::optional<File> open_anew(int /*descriptor*/) noexcept { return std::nullopt; }

std::optional<File> take_lease(int /*descriptor*/, Opened /*opened*/) noexcept {
  return std::nullopt;
}

bool is_lease_undisturbed(int /*leased*/) noexcept { return false; }

void claim_lease(int /*leased*/) noexcept {}

bool end_lease(int /*leased*/) noexcept { return false; }

}  // namespace onnxmap::platform

#endif
