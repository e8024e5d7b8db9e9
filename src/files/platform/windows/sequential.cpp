#include "platform/sequential.hpp"

#include <algorithm>

#include "platform/system_error.hpp"
#include "platform/windows/win32.hpp"

namespace onnxmap::platform {

Result<File> open_sequential(const std::filesystem::path& path) {
  return File::open_for_reading(path);
}

void widen_pipe(int /*descriptor*/) noexcept {}

// Past the C runtime, which changes line ends in a descriptor that is in text mode.
Result<std::size_t> read_next(int descriptor, std::span<std::byte> buffer) {
  const HANDLE file = handle_of(descriptor);
  const auto wanted = static_cast<DWORD>(std::min(buffer.size(), largest_transfer));
  for (;;) {
    DWORD got = 0;
    if (::ReadFile(file, buffer.data(), wanted, &got, nullptr) == 0) {
      const DWORD cause = ::GetLastError();
      if (cause == ERROR_BROKEN_PIPE || cause == ERROR_MORE_DATA) return std::size_t{got};
      const Result<FileStatus> status = regular_file_status(descriptor);
      if (cause == ERROR_INVALID_FUNCTION && !status) return status.error();  // It is a folder.
      ::SetLastError(cause);
      return system_error(last_failure(), "cannot read");
    }
    // An open pipe also gives nothing when its writer wrote nothing.
    const bool goes_on = got == 0 && wanted != 0 &&
                         ::PeekNamedPipe(file, nullptr, 0, nullptr, nullptr, nullptr) != 0;
    if (!goes_on) return std::size_t{got};
  }
}

std::optional<std::uint64_t> position_of(int descriptor) noexcept {
  // Windows gives a pipe a position too, which means nothing.
  LARGE_INTEGER position{};
  if (!regular_file_status(descriptor) ||
      ::SetFilePointerEx(handle_of(descriptor), {}, &position, FILE_CURRENT) == 0) {
    return std::nullopt;
  }
  return static_cast<std::uint64_t>(position.QuadPart);
}

}  // namespace onnxmap::platform
