#pragma once

#include <cstddef>
#include <cstdint>

#include "onnxmap/bytes.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::platform {

#ifdef __EMSCRIPTEN__
inline constexpr bool has_mappings = false;
#else
inline constexpr bool has_mappings = true;
#endif

enum class MapAs : std::uint8_t {
  read_only,
  /// Writable. It shares the page cache until it is written to, and no write reaches the file.
  copy_on_write,
};

/// The range lies inside the file, and is not empty. The descriptor is not needed afterwards.
Result<Memory> map_file(int descriptor, std::uint64_t offset, std::size_t length, MapAs mode);

/// The most bytes that are worth mapping at once.
std::uint64_t largest_mapping() noexcept;

/// How many mappings the system allows a process.
std::size_t mapping_limit();

/// A fault may map the neighbours of its page too, but none beyond its own page table, which covers
/// this many bytes: 2 MiB with pages of 4 KiB.
std::size_t fault_reach() noexcept;

enum class Advice : std::uint8_t {
  usual_readahead,
  no_readahead,
  /// A fault reads 2 MiB as one folio and starts on the next, whatever the readahead.
  large_pages,
  usual_pages,
  /// Starts reading the pages, without waiting.
  will_need,
  /// Takes the pages out of the process. They stay in the page cache.
  release,
};

/// For part of a read-only file mapping. Advice that is refused costs only speed.
void advise(Bytes part, Advice advice) noexcept;

/// Maps the pages under part of a file mapping now, and waits for them. False if one is lost, so
/// that touching it would kill the process. True where that cannot be told.
bool populate(Bytes part) noexcept;

}  // namespace onnxmap::platform
