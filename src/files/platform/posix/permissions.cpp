#include "platform/permissions.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <optional>
#include <string>

#include "platform/posix/flavor.hpp"

#if defined(ONNXMAP_LINUX)
#include <sys/xattr.h>
#elif defined(ONNXMAP_APPLE)
#include <sys/acl.h>
#endif

namespace onnxmap::platform {

namespace {

constexpr std::uint32_t owner_bits = 0700;
constexpr std::uint32_t other_bits = 0007;

/// To the ceiling, the members of another group are strangers.
std::uint32_t allowed_by(const FileStatus& ceiling, std::uint32_t group) noexcept {
  const std::uint32_t others = ceiling.mode & other_bits;
  return owner_bits | (group == ceiling.group ? ceiling.mode : others << 3U | others);
}

#if defined(ONNXMAP_LINUX)

/// With an access list, the group's bits are only a bound on it. Alone they would grant too much.
bool copy_access_list(const std::filesystem::path& from, const File& to) {
  constexpr const char* name = "system.posix_acl_access";
  const ssize_t size = ::getxattr(from.c_str(), name, nullptr, 0);
  if (size <= 0) {
    (void)::fremovexattr(to.descriptor(), name);  // One that the folder handed down.
    return true;
  }
  std::string list(static_cast<std::size_t>(size), '\0');
  return ::getxattr(from.c_str(), name, list.data(), list.size()) == size &&
         ::fsetxattr(to.descriptor(), name, list.data(), list.size(), 0) == 0;
}

#elif defined(ONNXMAP_APPLE)

bool copy_access_list(const std::filesystem::path& from, const File& to) {
  acl_t list = ::acl_get_file(from.c_str(), ACL_TYPE_EXTENDED);
  const bool has_none = list == nullptr;
  if (has_none) list = ::acl_init(0);  // It replaces one that the folder handed down.
  const bool copied = ::acl_set_fd_np(to.descriptor(), list, ACL_TYPE_EXTENDED) == 0;
  ::acl_free(list);
  return copied || has_none;
}

#else

/// POSIX has no access lists.
bool copy_access_list(const std::filesystem::path& /*from*/, const File& /*to*/) { return true; }

#endif

bool change_owner(const File& file, uid_t owner, gid_t group) noexcept {
  return ::fchown(file.descriptor(), owner, group) == 0;
}

}  // namespace

std::uint32_t first_mode(const Permissions& permissions) noexcept {
  const auto& [like, ceilings] = permissions;
  std::uint32_t mode = like.empty() ? 0666 : 0600;
  for (const FileStatus& ceiling : ceilings) mode &= allowed_by(ceiling, ceiling.group);
  return mode;
}

void grant(const Permissions& permissions, const File& file) {
  const auto& [like, ceilings] = permissions;
  constexpr auto as_it_is = static_cast<std::uint32_t>(-1);
  const std::optional<FileStatus> pattern = status_at(like);
  if (pattern) change_owner(file, as_it_is, pattern->group);
  const Result<FileStatus> now = regular_file_status(file.descriptor());
  if (!now) return;

  std::uint32_t mode = now->mode;
  if (pattern) {
    mode = pattern->mode & allowed_by(*pattern, now->group);
    if (!copy_access_list(like, file)) mode &= owner_bits;
  }
  for (const FileStatus& ceiling : ceilings) mode &= allowed_by(ceiling, now->group);
  if (pattern || mode != now->mode) (void)::fchmod(file.descriptor(), static_cast<mode_t>(mode));
  if (pattern) change_owner(file, pattern->owner, as_it_is);
}

}  // namespace onnxmap::platform
