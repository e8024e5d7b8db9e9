#include "platform/folder_lock.hpp"

#include <string>

#include "base/error_kinds.hpp"
#include "platform/path.hpp"
#include "platform/system_error.hpp"
#include "platform/windows/win32.hpp"

namespace onnxmap::platform {

// A folder cannot be locked on Windows, so a mutex that is named after it stands in.
Result<std::optional<Owner>> try_lock_folder(const std::filesystem::path& folder) {
  const std::optional<FileStatus> status = status_at(folder);
  if (!status) {
    const Error cause = system_error(last_failure(), "cannot open");
    return detail::in_file(cause, path_text(folder));
  }
  const std::wstring name = L"Global\\onnxmap-" + std::to_wstring(status->id.device) + L'-' +
                            std::to_wstring(status->id.inode);
  Handle mutex(::CreateMutexW(nullptr, FALSE, name.c_str()));
  const DWORD outcome = mutex ? ::WaitForSingleObject(mutex.get(), 0) : WAIT_FAILED;
  if (outcome == WAIT_TIMEOUT) return std::optional<Owner>();
  if (outcome == WAIT_FAILED) return std::make_optional<Owner>();
  return std::make_optional<Owner>(mutex.release(), [](HANDLE held) {
    ::ReleaseMutex(held);
    ::CloseHandle(held);
  });
}

}  // namespace onnxmap::platform
