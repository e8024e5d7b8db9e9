#include "platform/windows/win32.hpp"

#include <fcntl.h>
#include <io.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>

#include "platform/system_error.hpp"

namespace onnxmap::platform {

std::error_code last_failure() noexcept {
  // The usual failures are worded as on other systems.
  switch (const DWORD number = ::GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DELETE_PENDING: return make_error_code(std::errc::no_such_file_or_directory);
    case ERROR_ACCESS_DENIED: return make_error_code(std::errc::permission_denied);
    case ERROR_INVALID_HANDLE: return make_error_code(std::errc::bad_file_descriptor);
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT: return make_error_code(std::errc::not_enough_memory);
    default: return {static_cast<int>(number), std::system_category()};
  }
}

Handle open_handle(const std::filesystem::path& path, DWORD access, AtLink at_link) {
  // The server of a named pipe may learn who opened it, but not act as them.
  const DWORD flags = FILE_FLAG_BACKUP_SEMANTICS | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION |
                      (at_link == AtLink::stop ? FILE_FLAG_OPEN_REPARSE_POINT : 0);
  return own(::CreateFileW(long_form(path).c_str(), access, share_all, nullptr, OPEN_EXISTING,
                           flags, nullptr));
}

HANDLE handle_of(int descriptor) noexcept {
#ifdef _UCRT
  // This runtime would end the process over a closed descriptor.
  const auto before = ::_set_thread_local_invalid_parameter_handler(
      [](const wchar_t*, const wchar_t*, const wchar_t*, unsigned, std::uintptr_t) {});
#endif
  const std::intptr_t handle = descriptor < 0 ? -1 : ::_get_osfhandle(descriptor);
#ifdef _UCRT
  ::_set_thread_local_invalid_parameter_handler(before);
#endif
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the runtime gives a handle as a number.
  return handle < 0 ? nullptr : reinterpret_cast<HANDLE>(handle);
}

Result<File> file_from(Handle handle) {
  const int descriptor =
      ::_open_osfhandle(reinterpret_cast<std::intptr_t>(handle.get()), _O_BINARY | _O_NOINHERIT);
  if (descriptor < 0) return system_error(errno, "cannot open");
  [[maybe_unused]] const HANDLE now_the_descriptors = handle.release();
  return File(descriptor);
}

}  // namespace onnxmap::platform
