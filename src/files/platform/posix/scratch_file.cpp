#include "platform/scratch_file.hpp"

#include <fcntl.h>
#include <stdlib.h>  // NOLINT(modernize-deprecated-headers): for POSIX's own calls.
#include <unistd.h>

#include <string>

#include "platform/posix/flavor.hpp"

namespace onnxmap::platform {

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

}  // namespace onnxmap::platform
