#include "platform/sequential.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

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

Result<File> open_sequential(const std::filesystem::path& path) {
  Result<File> file = File::open_for_reading(path);
  // Until its first writer comes, a FIFO reads as empty but does not poll as ready.
  if (file) await_input(file->descriptor());
  return file;
}

void widen_pipe([[maybe_unused]] int descriptor) noexcept {
#ifdef ONNXMAP_LINUX
  constexpr int pipe_size = 1 << 20;
  if (::fcntl(descriptor, F_GETPIPE_SZ) < pipe_size) ::fcntl(descriptor, F_SETPIPE_SZ, pipe_size);
#endif
}

Result<std::size_t> read_next(int descriptor, std::span<std::byte> buffer) {
  for (;;) {
    const ssize_t got =
        ::read(descriptor, buffer.data(), std::min(buffer.size(), largest_transfer));
    if (got >= 0) return static_cast<std::size_t>(got);
    if (errno == EAGAIN) {
      await_input(descriptor);
    } else if (errno != EINTR) {
      return system_error(errno, "cannot read");
    }
  }
}

std::optional<std::uint64_t> position_of(int descriptor) noexcept {
  const off_t position = ::lseek(descriptor, 0, SEEK_CUR);
  if (position < 0) return std::nullopt;
  return static_cast<std::uint64_t>(position);
}

}  // namespace onnxmap::platform
