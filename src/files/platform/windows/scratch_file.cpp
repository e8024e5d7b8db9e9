#include "platform/scratch_file.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "platform/system_error.hpp"
#include "platform/windows/win32.hpp"

namespace onnxmap::platform {

namespace {

/// Never `not_found` or `permission_denied`, which would pass for the state of the file to be kept.
Error scratch_failure() {
  return {ErrorCode::io_error,
          system_error(last_failure(), "cannot write a temporary file").reason() +
              "; TMP can name another folder"};
}

}  // namespace

Result<File> create_scratch_file() {
  std::array<wchar_t, MAX_PATH + 1> folder{};
  std::array<wchar_t, MAX_PATH + 1> path{};
  if (::GetTempPathW(static_cast<DWORD>(folder.size()), folder.data()) == 0 ||
      ::GetTempFileNameW(folder.data(), L"onx", 0, path.data()) == 0) {
    return scratch_failure();
  }
  Handle file =
      own(::CreateFileW(path.data(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, CREATE_ALWAYS,
                        FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr));
  if (!file) return scratch_failure();
  return file_from(std::move(file));
}

Result<void> write_to_scratch_file(const File& file, std::uint64_t offset, Bytes bytes) {
  while (!bytes.empty()) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
    const auto wanted = static_cast<DWORD>(std::min(bytes.size(), largest_transfer));
    DWORD taken = 0;
    if (::WriteFile(handle_of(file.descriptor()), bytes.data(), wanted, &taken, &place) == 0) {
      return scratch_failure();
    }
    bytes = bytes.subspan(taken);
    offset += taken;
  }
  return {};
}

}  // namespace onnxmap::platform
