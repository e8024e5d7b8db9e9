#include "platform/file.hpp"

#include <io.h>

#include <algorithm>
#include <cerrno>
#include <new>

#include "platform/system_error.hpp"
#include "platform/windows/win32.hpp"

namespace onnxmap::platform {

namespace {

std::uint64_t joined(DWORD high, DWORD low) noexcept { return std::uint64_t{high} << 32U | low; }

/// Windows counts tenths of a microsecond since 1601.
Moment moment_of(std::uint64_t ticks) noexcept {
  constexpr std::uint64_t until_1970 = 116'444'736'000'000'000;
  return static_cast<Moment>((ticks - until_1970) * 100);
}

struct Examined {
  FileStatus status{};
  bool is_folder = false;
};

std::optional<Examined> examine(HANDLE file) noexcept {
  const DWORD type = ::GetFileType(file);
  if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE) return Examined{};
  BY_HANDLE_FILE_INFORMATION info{};
  FILE_BASIC_INFO times{};
  if (::GetFileInformationByHandle(file, &info) == 0 ||
      ::GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times) == 0) {
    return std::nullopt;
  }
  const bool is_folder = (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  // FAT keeps no time of change. The time of birth is left out, since any program may set it.
  const LARGE_INTEGER changed =
      times.ChangeTime.QuadPart != 0 ? times.ChangeTime : times.LastWriteTime;
  return Examined{
      {.id = {info.dwVolumeSerialNumber, joined(info.nFileIndexHigh, info.nFileIndexLow)},
       .is_regular = !is_folder,
       .size = joined(info.nFileSizeHigh, info.nFileSizeLow),
       .hard_links = info.nNumberOfLinks,
       .changed = moment_of(static_cast<std::uint64_t>(changed.QuadPart)),
       .modified = moment_of(static_cast<std::uint64_t>(times.LastWriteTime.QuadPart))},
      is_folder};
}

/// Below the root, letter case may differ, as it may in any path that Windows opens.
bool is_spelling_of(const std::wstring& real, const std::wstring& path, const std::wstring& root) {
  return real.starts_with(root) &&
         (real.size() == root.size() || root.ends_with(L'\\') || real[root.size()] == L'\\') &&
         ::CompareStringOrdinal(real.c_str(), -1, path.c_str(), -1, TRUE) == CSTR_EQUAL;
}

OVERLAPPED place_at(std::uint64_t offset) noexcept {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
  return place;
}

/// Reading at an offset moves a file's position on Windows, and the descriptor may be a caller's.
class KeptPosition {
 public:
  explicit KeptPosition(HANDLE file) noexcept
      : file_(file), known_(::SetFilePointerEx(file, {}, &position_, FILE_CURRENT) != 0) {}
  KeptPosition(const KeptPosition&) = delete;
  KeptPosition& operator=(const KeptPosition&) = delete;
  ~KeptPosition() {
    if (known_) ::SetFilePointerEx(file_, position_, nullptr, FILE_BEGIN);
  }

 private:
  HANDLE file_;
  LARGE_INTEGER position_{};
  bool known_;
};

}  // namespace

Moment file_clock_now() noexcept {
  FILETIME now{};
  ::GetSystemTimeAsFileTime(&now);
  return moment_of(joined(now.dwHighDateTime, now.dwLowDateTime));
}

Result<File> File::open_for_reading(const std::filesystem::path& path) {
  if (path.native().find(L'\0') != std::wstring::npos) return path_with_nul();
  Handle file = open_handle(path, GENERIC_READ);
  if (!file) return system_error(last_failure(), "cannot open");
  return file_from(std::move(file));
}

Result<File> File::duplicate(int descriptor) {
  // Opened anew, so that it has a position of its own.
  const HANDLE original = handle_of(descriptor);
  if (original == nullptr) return system_error(EBADF, "cannot keep the descriptor");
  Handle copy = own(::ReOpenFile(original, GENERIC_READ, share_all, 0));
  if (copy) return file_from(std::move(copy));
  // Its opener shares it with no one.
  const int shared = ::_dup(descriptor);
  if (shared < 0) return system_error(errno, "cannot keep the descriptor");
  return File(shared);
}

File::~File() {
  if (descriptor_ >= 0) ::_close(descriptor_);
}

Result<File> open_without_links(const std::filesystem::path& root,
                                const std::filesystem::path& path) {
  // This keeps a link from being followed at all. The test after opening is the one that no race
  // can pass.
  std::filesystem::path step = root;
  for (auto part = std::next(path.begin(), std::distance(root.begin(), root.end()));
       part != path.end(); ++part) {
    if (part->empty()) continue;
    step /= *part;
    if (is_link(step)) return link_on_the_way();
  }
  Result<File> file = File::open_for_reading(step);
  if (!file) return file;
  const std::filesystem::path real = final_path(handle_of(file->descriptor()));
  if (real.empty()) return system_error(last_failure(), "cannot follow the path");
  if (!is_spelling_of(real.native(), step.native(), root.native())) return link_on_the_way();
  return file;
}

std::size_t descriptor_limit() noexcept { return 2048; }  // That of the oldest C runtime.

std::size_t longest_path() noexcept { return 3 * 32'767; }  // A unit takes three bytes at most.

Result<std::size_t> read_at(int descriptor, std::uint64_t offset, std::span<std::byte> into) {
  const HANDLE file = handle_of(descriptor);
  const KeptPosition kept(file);
  std::size_t done = 0;
  while (done < into.size()) {
    OVERLAPPED place = place_at(offset + done);
    const auto wanted = static_cast<DWORD>(std::min(into.size() - done, largest_transfer));
    DWORD got = 0;
    if (::ReadFile(file, into.data() + done, wanted, &got, &place) == 0 &&
        ::GetLastError() != ERROR_HANDLE_EOF) {
      return system_error(last_failure(), "cannot read");
    }
    if (got == 0) break;
    done += got;
  }
  return done;
}

bool write_at(int descriptor, std::uint64_t offset, Bytes bytes) noexcept {
  DWORD taken = 0;
  for (std::size_t done = 0; done < bytes.size(); done += taken) {
    OVERLAPPED place = place_at(offset + done);
    const auto size = static_cast<DWORD>(std::min(bytes.size() - done, largest_transfer));
    if (::WriteFile(handle_of(descriptor), &bytes[done], size, &taken, &place) == 0) return false;
  }
  return true;
}

Result<FileStatus> regular_file_status(int descriptor) {
  const std::optional<Examined> found = examine(handle_of(descriptor));
  if (!found) return system_error(last_failure(), "cannot examine");
  if (!found->status.is_regular) return irregular_file(found->is_folder);
  return found->status;
}

std::optional<FileStatus> status_of(int descriptor) noexcept {
  const std::optional<Examined> found = examine(handle_of(descriptor));
  return found ? std::optional(found->status) : std::nullopt;
}

std::optional<FileStatus> current_status_of(int descriptor) noexcept {
  return status_of(descriptor);
}

void wait_for_truncation(int /*descriptor*/) noexcept {}

std::optional<FileStatus> status_at(const std::filesystem::path& path, AtLink at_link) noexcept {
  try {
    const Handle file = open_handle(path, FILE_READ_ATTRIBUTES, at_link);
    std::optional<Examined> found = file ? examine(file.get()) : std::nullopt;
    if (!found) return std::nullopt;
    if (at_link == AtLink::stop && is_link(path)) found->status.is_regular = false;
    return found->status;
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }
}

}  // namespace onnxmap::platform
