#include "platform/mapping.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <limits>
#include <memory>

#include "platform/file.hpp"
#include "platform/posix/flavor.hpp"
#include "platform/posix/pages.hpp"
#include "platform/system_error.hpp"

#ifndef __EMSCRIPTEN__
#include <boost/interprocess/exceptions.hpp>
#include <boost/interprocess/mapped_region.hpp>
#endif

namespace onnxmap::platform {

namespace {

int give_advice([[maybe_unused]] Bytes part, [[maybe_unused]] int advice) noexcept {
#ifdef __EMSCRIPTEN__
  return 0;
#else
  const std::span<std::byte> pages = from_its_page(part);
  return ::madvise(pages.data(), pages.size(), advice);
#endif
}

int number_of(Advice advice) noexcept {
  switch (advice) {
    case Advice::usual_readahead: break;
    case Advice::no_readahead: return MADV_RANDOM;
#ifdef ONNXMAP_LINUX
    case Advice::large_pages: return MADV_HUGEPAGE;
    case Advice::usual_pages: return MADV_NOHUGEPAGE;
#else
    case Advice::large_pages: return MADV_SEQUENTIAL;
    case Advice::usual_pages: break;
#endif
    case Advice::will_need: return MADV_WILLNEED;
    case Advice::release: return MADV_DONTNEED;
  }
  return MADV_NORMAL;
}

}  // namespace

#ifdef __EMSCRIPTEN__

// WebAssembly has no mappings. A small file is copied, so that its tensors still lie in place.
std::uint64_t largest_mapping() noexcept { return std::uint64_t{64} << 20U; }

Result<Memory> map_file(int /*descriptor*/, std::uint64_t /*offset*/, std::size_t /*length*/,
                        MapAs /*mode*/) {
  return Error(ErrorCode::unsupported, "this system has no mappings");
}

#else

std::uint64_t largest_mapping() noexcept { return std::numeric_limits<std::ptrdiff_t>::max(); }

Result<Memory> map_file(int descriptor, std::uint64_t offset, std::size_t length, MapAs mode) {
  namespace interprocess = boost::interprocess;

  /// Stands in for Boost's `file_mapping`, which opens by path alone and without `O_CLOEXEC`.
  struct OpenDescriptor {
    interprocess::mapping_handle_t get_mapping_handle() const noexcept {
      return {descriptor, false};
    }

    int descriptor;
  };

  const auto map_as = [&](interprocess::mode_t access) -> Result<Memory> {
    auto mapping = std::make_shared<const interprocess::mapped_region>(
        OpenDescriptor{descriptor}, access, static_cast<interprocess::offset_t>(offset), length);
    const Bytes bytes(static_cast<const std::byte*>(mapping->get_address()), length);
    return Memory{bytes, std::move(mapping)};
  };
  auto access = mode == MapAs::read_only ? interprocess::read_only : interprocess::copy_on_write;
  while (true) {
    try {
      return map_as(access);
    } catch (const interprocess::interprocess_exception& failure) {
      // FUSE and virtiofs, when they bypass the cache, refuse only a shared mapping.
      if (failure.get_native_error() != ENODEV || access != interprocess::read_only) {
        return system_error(failure.get_native_error(), "cannot map");
      }
      access = interprocess::read_private;
    }
  }
}

#endif

std::size_t mapping_limit() {
  // A guarded local static would stay locked in a child that is forked meanwhile.
  static constinit std::atomic<std::size_t> known{0};
  if (known != 0) return known;
  std::size_t limit = 65530;  // Linux's default, for a sandbox that hides the setting.
  if (const Result<File> file = File::open_for_reading("/proc/sys/vm/max_map_count")) {
    std::array<char, 32> text{};
    const std::size_t got =
        read_at(file->descriptor(), 0, std::as_writable_bytes(std::span(text))).value_or(0);
    std::from_chars(text.data(), text.data() + got, limit);
  }
  return known = limit;
}

std::size_t fault_reach() noexcept {
  constexpr std::size_t table_entry = 8;
  return page_size() * (page_size() / table_entry);
}

void advise(Bytes part, Advice advice) noexcept {
  // Linux reads no more for one call than the device's readahead, and this is the usual default.
  const std::size_t step = advice == Advice::will_need ? std::size_t{128} << 10U : part.size();
  for (std::size_t done = 0; done < part.size(); done += step) {
    give_advice(part.subspan(done, std::min(step, part.size() - done)), number_of(advice));
  }
}

bool populate([[maybe_unused]] Bytes part) noexcept {
#ifdef ONNXMAP_LINUX
  constexpr int populate_read = 22;  // Linux 5.14 has it, but older headers do not.
  return give_advice(part, populate_read) == 0 || errno != EFAULT;
#else
  return true;
#endif
}

}  // namespace onnxmap::platform
