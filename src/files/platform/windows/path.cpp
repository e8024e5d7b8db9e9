#include "platform/path.hpp"

#include <array>
#include <cstddef>

#include "platform/system_error.hpp"
#include "platform/windows/win32.hpp"

// After the above.
#include <winioctl.h>

namespace onnxmap::platform {

namespace fs = std::filesystem;

namespace {

constexpr std::wstring_view long_prefix = L"\\\\?\\";
constexpr std::wstring_view long_network_prefix = L"\\\\?\\UNC\\";
constexpr std::wstring_view device_prefix = L"\\\\.\\";
constexpr std::wstring_view network_prefix = L"\\\\";

/// For a call that says how much room it needs when it has too little. Empty on failure.
template <class Call>
std::wstring text_from(const Call& call) {
  std::wstring text(MAX_PATH, L'\0');
  for (;;) {
    const std::size_t room = text.size();
    text.resize(call(text.data(), static_cast<DWORD>(room)));
    if (text.size() < room) return text;
    text += L'\0';
  }
}

fs::path short_form(std::wstring path) {
  if (path.starts_with(long_network_prefix)) {
    path.replace(0, long_network_prefix.size(), network_prefix);
  } else if (path.starts_with(long_prefix) && path.find(L':') == long_prefix.size() + 1) {
    path.erase(0, long_prefix.size());
  }
  return path;
}

/// Turns the kernel's `\Device\Disk\name` into a path that can be opened.
fs::path from_device_path(const std::wstring& path) {
  for (std::wstring drive = L"A:"; drive[0] <= L'Z'; ++drive[0]) {
    std::array<wchar_t, MAX_PATH> targets{};
    if (::QueryDosDeviceW(drive.c_str(), targets.data(), MAX_PATH) == 0) continue;
    const std::wstring device = targets.data() + std::wstring(L"\\");
    if (path.starts_with(device)) return drive + path.substr(device.size() - 1);
  }
  return L"\\\\?\\GLOBALROOT" + path;
}

/// The start of what a symbolic link holds, which only the headers for drivers declare.
struct LinkData {
  ULONG tag;
  USHORT size, reserved;
  USHORT target_offset, target_size, label_offset, label_size;
  ULONG flags;
  std::array<wchar_t, MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(wchar_t)> names;
};

}  // namespace

std::wstring long_form(const fs::path& path) {
  std::wstring full = absolute_path(path).native();
  if (full.empty() || full.starts_with(long_prefix) || full.starts_with(device_prefix)) return full;
  if (!full.starts_with(network_prefix)) return full.insert(0, long_prefix);
  return full.replace(0, network_prefix.size(), long_network_prefix);
}

fs::path final_path(HANDLE file) {
  // A share may refuse to spell out short names. Links are resolved either way.
  for (const DWORD spelling : std::array<DWORD, 2>{FILE_NAME_NORMALIZED, FILE_NAME_OPENED}) {
    const auto path_with = [&](DWORD volume) {
      return text_from([&](wchar_t* out, DWORD room) {
        return ::GetFinalPathNameByHandleW(file, out, room, spelling | volume);
      });
    };
    if (std::wstring path = path_with(VOLUME_NAME_DOS); !path.empty()) {
      return short_form(std::move(path));
    }
    // That asks the mount manager, which many RAM disks and cloud drives are not known to.
    if (const std::wstring path = path_with(VOLUME_NAME_NT); !path.empty()) {
      return from_device_path(path);
    }
  }
  return {};
}

bool is_link(const fs::path& path) {
  const Handle file = open_handle(path, FILE_READ_ATTRIBUTES, AtLink::stop);
  FILE_ATTRIBUTE_TAG_INFO info{};
  // Other reparse points, such as a cloud drive's, are files like any other.
  return file &&
         ::GetFileInformationByHandleEx(file.get(), FileAttributeTagInfo, &info, sizeof info) !=
             0 &&
         (info.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
         IsReparseTagNameSurrogate(info.ReparseTag) != 0;
}

fs::path absolute_path(const fs::path& path) {
  if (path.empty() || path.native().find(L'\0') != std::wstring::npos) return path;
  const std::wstring full = text_from([&](wchar_t* out, DWORD room) {
    return ::GetFullPathNameW(path.c_str(), room, out, nullptr);
  });
  return full.empty() ? path : fs::path(full);
}

fs::path normal_path(const fs::path& path) { return absolute_path(path); }

fs::path real_path(const fs::path& path, std::error_code& failure) {
  const Handle file = open_handle(path, FILE_READ_ATTRIBUTES);
  fs::path real = file ? final_path(file.get()) : fs::path();
  failure = real.empty() ? last_failure() : std::error_code();
  return real;
}

fs::path real_path_so_far(const fs::path& path, std::error_code& failure) {
  fs::path missing;
  for (fs::path rest = absolute_path(path);; rest = rest.parent_path()) {
    const fs::path real = real_path(rest, failure);
    if (!failure) return missing.empty() ? real : real / missing;
    if (failure != std::errc::no_such_file_or_directory || !rest.has_relative_path()) return {};
    missing = missing.empty() ? rest.filename() : rest.filename() / missing;
  }
}

std::optional<fs::path> link_target(const fs::path& path) {
  const Handle file = open_handle(path, FILE_READ_ATTRIBUTES, AtLink::stop);
  const auto link = std::make_unique<LinkData>();
  DWORD size = 0;
  if (!file ||
      ::DeviceIoControl(file.get(), FSCTL_GET_REPARSE_POINT, nullptr, 0, link.get(),
                        MAXIMUM_REPARSE_DATA_BUFFER_SIZE, &size, nullptr) == 0 ||
      link->tag != IO_REPARSE_TAG_SYMLINK ||
      DWORD{link->target_offset} + link->target_size > size) {
    return std::nullopt;
  }
  std::wstring target(link->names.data() + link->target_offset / sizeof(wchar_t),
                      link->target_size / sizeof(wchar_t));
  if (target.starts_with(L"\\??\\")) target.replace(0, long_prefix.size(), long_prefix);
  return short_form(std::move(target));
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  WIN32_FIND_DATAW found{};
  const HANDLE search = ::FindFirstFileW(long_form(folder / L"*").c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return entries;
  const std::unique_ptr<void, decltype(&::FindClose)> closer(search, ::FindClose);
  do {
    const std::wstring_view name = found.cFileName;
    if (name != L"." && name != L"..") entries.push_back(folder / name);
  } while (::FindNextFileW(search, &found) != 0);
  return entries;
}

}  // namespace onnxmap::platform
