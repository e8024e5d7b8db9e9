#include "platform/sequential.hpp"

#include <algorithm>
#include <utility>

#include "base/try.hpp"
#include "platform/system_error.hpp"
#include "platform/windows/win32.hpp"

namespace onnxmap::platform {

Result<SequentialFile> SequentialFile::open(const std::filesystem::path& path) {
  ONNXMAP_TRY_SET(File file, File::open_for_reading(path));
  SequentialFile opened(file.descriptor());
  opened.owned_ = std::move(file);
  return opened;
}

SequentialFile::SequentialFile(int descriptor) noexcept : descriptor_(descriptor) {}
SequentialFile::SequentialFile(SequentialFile&& other) noexcept = default;
SequentialFile::~SequentialFile() = default;

// Past the C runtime, which changes line ends in a descriptor that is in text mode.
Result<std::size_t> SequentialFile::read(std::span<std::byte> buffer) const {
  const HANDLE file = handle_of(descriptor_);
  const auto wanted = static_cast<DWORD>(std::min(buffer.size(), largest_transfer));
  for (;;) {
    DWORD got = 0;
    if (::ReadFile(file, buffer.data(), wanted, &got, nullptr) == 0) {
      const DWORD cause = ::GetLastError();
      if (cause == ERROR_BROKEN_PIPE || cause == ERROR_MORE_DATA) return std::size_t{got};
      const Result<FileStatus> status = regular_file_status(descriptor_);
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

std::uint64_t SequentialFile::size_left() const {
  const Result<FileStatus> status = regular_file_status(descriptor_);
  LARGE_INTEGER position{};
  if (!status || ::SetFilePointerEx(handle_of(descriptor_), {}, &position, FILE_CURRENT) == 0) {
    return 0;
  }
  return status->size - std::min(status->size, static_cast<std::uint64_t>(position.QuadPart));
}

}  // namespace onnxmap::platform
