#include "platform/mapping.hpp"

#include <limits>

#include "platform/system_error.hpp"
#include "platform/windows/win32.hpp"

namespace onnxmap::platform {

Result<Memory> map_file(int descriptor, std::uint64_t offset, std::size_t length, MapAs mode) {
  const bool read_only = mode == MapAs::read_only;
  const Handle section(::CreateFileMappingW(
      handle_of(descriptor), nullptr, read_only ? PAGE_READONLY : PAGE_WRITECOPY, 0, 0, nullptr));
  if (!section) return system_error(last_failure(), "cannot map");

  SYSTEM_INFO system{};
  ::GetSystemInfo(&system);
  const auto before = static_cast<std::size_t>(offset % system.dwAllocationGranularity);
  const std::uint64_t start = offset - before;
  const void* const view =
      ::MapViewOfFile(section.get(), read_only ? FILE_MAP_READ : FILE_MAP_COPY,
                      static_cast<DWORD>(start >> 32U), static_cast<DWORD>(start), before + length);
  if (view == nullptr) return system_error(last_failure(), "cannot map");
  return Memory{{static_cast<const std::byte*>(view) + before, length},
                Owner(view, [](const void* mapped) { ::UnmapViewOfFile(mapped); })};
}

std::uint64_t largest_mapping() noexcept { return std::numeric_limits<std::ptrdiff_t>::max(); }

std::size_t mapping_limit() { return std::numeric_limits<std::size_t>::max(); }

std::size_t fault_reach() noexcept { return std::size_t{2} << 20U; }

void advise(Bytes part, Advice advice) noexcept {
  if (part.empty()) return;
  WIN32_MEMORY_RANGE_ENTRY range{const_cast<std::byte*>(part.data()), part.size()};
  if (advice == Advice::will_need) ::PrefetchVirtualMemory(::GetCurrentProcess(), 1, &range, 0);
  // Unlocking pages that are not locked takes them out of the working set.
  if (advice == Advice::release) ::VirtualUnlock(range.VirtualAddress, range.NumberOfBytes);
}

// Windows lets no one shorten a file that is mapped.
bool populate(Bytes /*part*/) noexcept { return true; }

}  // namespace onnxmap::platform
