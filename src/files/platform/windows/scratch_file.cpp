#include "platform/scratch_file.hpp"

#include <array>
#include <utility>

#include "platform/windows/win32.hpp"

namespace onnxmap::platform {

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

}  // namespace onnxmap::platform
