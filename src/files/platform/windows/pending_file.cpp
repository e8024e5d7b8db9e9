#include "platform/pending_file.hpp"

#include <cstddef>
#include <cstring>
#include <vector>

#include "base/text.hpp"
#include "base/try.hpp"
#include "platform/path.hpp"
#include "platform/windows/win32.hpp"

namespace onnxmap::platform {

namespace {

/// Empty if there is no such file, or it keeps none.
std::vector<std::byte> access_list_of(const std::filesystem::path& path) {
  const std::wstring name = long_form(path);
  DWORD size = 0;
  ::GetFileSecurityW(name.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<std::byte> list(size);
  if (::GetFileSecurityW(name.c_str(), DACL_SECURITY_INFORMATION, list.data(), size, &size) == 0) {
    list.clear();
  }
  return list;
}

/// A marked file goes with its last handle, even when the process is killed.
bool mark_for_deletion(const File& file, bool marked) noexcept {
  FILE_DISPOSITION_INFO info{marked};
  return ::SetFileInformationByHandle(handle_of(file.descriptor()), FileDispositionInfo, &info,
                                      sizeof info) != 0;
}

/// In one step. `ReplaceFileW` takes two, and between them no file has the name.
bool rename_over(const File& file, const std::wstring& target) {
  /// `FILE_RENAME_INFO`, with the flags that older headers lack.
  struct Renaming {
    DWORD flags;
    HANDLE folder;
    DWORD name_size;
    wchar_t name[1];
  };
  const auto name_size = static_cast<DWORD>(target.size() * sizeof(wchar_t));
  std::vector<std::byte> request(sizeof(Renaming) + name_size);
  const auto attempt = [&](int kind, DWORD flags) {
    const Renaming head{flags, nullptr, name_size, {}};
    std::memcpy(request.data(), &head, offsetof(Renaming, name));
    std::memcpy(request.data() + offsetof(Renaming, name), target.data(), name_size);
    return ::SetFileInformationByHandle(handle_of(file.descriptor()),
                                        static_cast<FILE_INFO_BY_HANDLE_CLASS>(kind),
                                        request.data(), static_cast<DWORD>(request.size())) != 0;
  };
  // From Windows 10 on, NTFS can replace a file that is open.
  constexpr int rename_with_flags = 22;
  constexpr DWORD replace = 1;
  constexpr DWORD even_if_open = 2;
  return attempt(rename_with_flags, replace | even_if_open) || attempt(FileRenameInfo, replace);
}

}  // namespace

Result<void> PendingFile::open(const Permissions& permissions) {
  const std::optional<FileStatus> old = status_at(path_);
  if (old && !old->is_regular) return not_replaceable();
  if (const std::string_view hazard = hazard_in(path_text(path_.filename())); !hazard.empty()) {
    return Error(ErrorCode::invalid_argument, detail::concat("cannot create: ", hazard),
                 {path_text(path_)});
  }
  std::vector<std::byte> access_list = access_list_of(permissions.like);
  SECURITY_ATTRIBUTES security{sizeof security, access_list.empty() ? nullptr : access_list.data(),
                               FALSE};
  std::string name = fresh_temporary_name();
  Handle created = own(::CreateFileW(long_form(path_.parent_path() / path_from(name)).c_str(),
                                     GENERIC_WRITE | DELETE, share_all, &security, CREATE_NEW,
                                     FILE_ATTRIBUTE_NORMAL, nullptr));
  if (!created) return failure("cannot create");
  ONNXMAP_TRY_SET(file_, file_from(std::move(created)));
  temporary_name_ = std::move(name);
  mark_for_deletion(file_, true);
  return {};
}

PendingFile::~PendingFile() {
  if (!temporary_name_.empty()) mark_for_deletion(file_, true);
}

Result<void> PendingFile::write(Bytes bytes) {
  if (!write_at(file_.descriptor(), written_, bytes)) return failure("cannot write");
  written_ += bytes.size();
  return {};
}

Result<void> PendingFile::flush() {
  if (::FlushFileBuffers(handle_of(file_.descriptor())) == 0) return failure("cannot write");
  return {};
}

// The C runtime has thousands of descriptors, whatever the user sets, and a file takes only one.
// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
Result<void> PendingFile::set_aside() { return {}; }

Result<void> PendingFile::publish() {
  if (!mark_for_deletion(file_, false)) return failure("cannot create");
  if (!rename_over(file_, long_form(path_))) {
    const DWORD cause = ::GetLastError();
    if (cause != ERROR_ACCESS_DENIED && cause != ERROR_SHARING_VIOLATION &&
        cause != ERROR_USER_MAPPED_FILE) {
      return failure("cannot replace");
    }
    return Error(ErrorCode::permission_denied,
                 "cannot replace: the file is mapped, open or read-only. Close what uses it, or "
                 "choose another name; if it is the input, read that into memory (--no-map)",
                 {path_text(path_)});
  }
  temporary_name_.clear();
  Result<void> flushed = flush();
  file_ = File(-1);  // While it is open, it could not be replaced in turn.
  return flushed;
}

}  // namespace onnxmap::platform
