#include "platform/sequential.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "platform/posix/flavor.hpp"
#include "platform/system_error.hpp"

namespace onnxmap::platform {

namespace {

void await_input(int descriptor) noexcept {
  pollfd wanted{.fd = descriptor, .events = POLLIN, .revents = 0};
  while (::poll(&wanted, 1, -1) < 0 && errno == EINTR) {
  }
}

}  // namespace

Result<SequentialFile> SequentialFile::open(const std::filesystem::path& path) {
  Result<File> file = File::open_for_reading(path);
  if (!file) return file.error();
  SequentialFile opened(file->descriptor());
  opened.owned_ = *std::move(file);
  // Until its first writer comes, a FIFO reads as empty but does not poll as ready.
  await_input(opened.descriptor_);
  return opened;
}

SequentialFile::SequentialFile(int descriptor) noexcept : descriptor_(descriptor) {
#ifdef ONNXMAP_LINUX
  // A roomy pipe lets its writer run while the reader works. Anything else refuses, harmlessly.
  constexpr int pipe_size = 1 << 20;
  if (::fcntl(descriptor, F_GETPIPE_SZ) < pipe_size) ::fcntl(descriptor, F_SETPIPE_SZ, pipe_size);
#endif
}

SequentialFile::SequentialFile(SequentialFile&& other) noexcept = default;
SequentialFile::~SequentialFile() = default;

Result<std::size_t> SequentialFile::read(std::span<std::byte> buffer) const {
  for (;;) {
    const ssize_t got =
        ::read(descriptor_, buffer.data(), std::min(buffer.size(), largest_transfer));
    if (got >= 0) return static_cast<std::size_t>(got);
    if (errno == EAGAIN) {
      await_input(descriptor_);
    } else if (errno != EINTR) {
      return system_error(errno, "cannot read");
    }
  }
}

std::uint64_t SequentialFile::size_left() const {
  const off_t position = ::lseek(descriptor_, 0, SEEK_CUR);
  if (position < 0) return 0;
  const Result<FileStatus> status = regular_file_status(descriptor_);
  const auto done = static_cast<std::uint64_t>(position);
  return status && status->size > done ? status->size - done : 0;
}

}  // namespace onnxmap::platform
