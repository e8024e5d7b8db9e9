#include "platform/folder_lock.hpp"

#include <sys/file.h>

#include <cerrno>
#include <utility>

#include "base/error_kinds.hpp"
#include "platform/file.hpp"

namespace onnxmap::platform {

Result<Owner> lock_folder(const std::filesystem::path& folder) {
  Result<File> opened = File::open_for_reading(folder);
  if (!opened) return detail::in_file(opened.error(), folder.native());
  while (::flock(opened->descriptor(), LOCK_EX) != 0 && errno == EINTR) {
  }
  return Owner(new File(*std::move(opened)), [](const File* locked) {
    // Closing would not do, if a child was forked meanwhile.
    ::flock(locked->descriptor(), LOCK_UN);
    delete locked;
  });
}

}  // namespace onnxmap::platform
