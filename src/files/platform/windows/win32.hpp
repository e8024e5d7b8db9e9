#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <filesystem>
#include <memory>
#include <string>

#include "onnxmap/result.hpp"
#include "platform/file.hpp"

// What the files of this folder share.
namespace onnxmap::platform {

struct HandleCloser {
  void operator()(HANDLE handle) const noexcept {
    const DWORD failure = ::GetLastError();
    ::CloseHandle(handle);
    ::SetLastError(failure);
  }
};
using Handle = std::unique_ptr<void, HandleCloser>;

/// As on other systems, an open file can still be written, renamed and deleted. Mapping it bars
/// the first.
inline constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Null for a failed call's handle.
inline Handle own(HANDLE handle) noexcept {
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// A file, folder or device that exists, or else null.
Handle open_handle(const std::filesystem::path& path, DWORD access,
                   AtLink at_link = AtLink::follow);
/// It stays the descriptor's. Null if there is no such descriptor.
HANDLE handle_of(int descriptor) noexcept;
Result<File> file_from(Handle handle);

/// Absolute, and with the prefix that lifts the limit of 260 characters.
std::wstring long_form(const std::filesystem::path& path);
/// The path, without links, that an open file has now. Empty on failure.
std::filesystem::path final_path(HANDLE file);
/// A symbolic link, or a junction.
bool is_link(const std::filesystem::path& path);

}  // namespace onnxmap::platform
