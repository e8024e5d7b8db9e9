#include "platform/scratch_file.hpp"

#include <fcntl.h>
#include <stdlib.h>  // NOLINT(modernize-deprecated-headers): for POSIX's own calls.
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string>

#include "platform/posix/flavor.hpp"
#include "platform/system_error.hpp"

namespace onnxmap::platform {

namespace {

/// Never `not_found` or `permission_denied`, which would pass for the state of the file to be kept.
Error scratch_failure() {
  return {ErrorCode::io_error, system_error(errno, "cannot write a temporary file").reason() +
                                   "; TMPDIR can name another folder"};
}

}  // namespace

Result<File> create_scratch_file() {
  const char* const chosen = ::getenv("TMPDIR");
  std::string path = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
#ifdef ONNXMAP_LINUX
  if (File file(::open(path.c_str(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600));
      file.descriptor() >= 0) {
    return file;
  }
#endif
  path += "/onnxmap-XXXXXX";
  File file(::mkstemp(path.data()));
  if (file.descriptor() < 0) return scratch_failure();
  ::unlink(path.c_str());
  ::fcntl(file.descriptor(), F_SETFD, FD_CLOEXEC);
  return file;
}

Result<void> write_to_scratch_file(const File& file, std::uint64_t offset, Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t taken =
        ::pwrite(file.descriptor(), bytes.data(), std::min(bytes.size(), largest_transfer),
                 static_cast<off_t>(offset));
    if (taken < 0 && errno == EINTR) continue;
    if (taken < 0) return scratch_failure();
    bytes = bytes.subspan(static_cast<std::size_t>(taken));
    offset += static_cast<std::uint64_t>(taken);
  }
  return {};
}

}  // namespace onnxmap::platform
