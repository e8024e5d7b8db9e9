#include "io/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "io/system_error.hpp"

namespace onnxmap::io {

Result<File> File::open_for_reading(const std::filesystem::path& path) {
  if (path.native().find('\0') != std::string::npos) {
    return Error(ErrorCode::invalid_argument, "the path holds a NUL character");
  }
  int descriptor = -1;
  do {
    descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  } while (descriptor < 0 && errno == EINTR);
  if (descriptor < 0) return system_error(errno, "cannot open");
  return File(descriptor);
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

Result<FileStatus> regular_file_status(int descriptor) {
  struct stat status{};
  if (::fstat(descriptor, &status) != 0) return system_error(errno, "cannot examine");
  if (S_ISDIR(status.st_mode)) {
    return Error(ErrorCode::not_a_regular_file, "this is a folder, not a file");
  }
  if (!S_ISREG(status.st_mode)) {
    return Error(ErrorCode::not_a_regular_file,
                 "this is a pipe, socket or device, and only a regular file can be mapped");
  }
  return FileStatus{static_cast<std::uint64_t>(status.st_size), status.st_dev, status.st_ino,
                    status.st_nlink};
}

}  // namespace onnxmap::io
