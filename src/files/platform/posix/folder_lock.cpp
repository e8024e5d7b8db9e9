#include "platform/folder_lock.hpp"

#include <sys/file.h>

#include <cerrno>
#include <utility>

#include "base/error_kinds.hpp"
#include "platform/file.hpp"

namespace onnxmap::platform {

Result<std::optional<Owner>> try_lock_folder(const std::filesystem::path& folder) {
  Result<File> opened = File::open_for_reading(folder);
  if (!opened) return detail::in_file(opened.error(), folder.native());
  if (::flock(opened->descriptor(), LOCK_EX | LOCK_NB) != 0 &&
      (errno == EWOULDBLOCK || errno == EINTR)) {
    return std::optional<Owner>();
  }
  return std::make_optional<Owner>(new File(*std::move(opened)), [](const File* locked) {
    // Closing would not do, if a child was forked meanwhile.
    ::flock(locked->descriptor(), LOCK_UN);
    delete locked;
  });
}

}  // namespace onnxmap::platform
