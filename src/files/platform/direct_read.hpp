#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "onnxmap/bytes.hpp"
#include "onnxmap/result.hpp"
#include "platform/file.hpp"

// Reading past the page cache, and telling when that is the better way.
namespace onnxmap::platform {

/// What the offset, the length and the address of a direct read are multiples of.
inline constexpr std::size_t direct_alignment = 4096;

/// Switches an open file to direct reads, or back. False if the system refuses.
bool set_direct(const File& file, bool on) noexcept;

/// As `read_at`, of a file set to direct reads. `unsupported` means that it must be read normally.
Result<std::size_t> read_directly(const File& file, std::uint64_t offset,
                                  std::span<std::byte> into);

/// Whether nearly all of `part` is in the page cache. It is mapped from `file` at `offset`, and the
/// file is not set to direct reads. True where that cannot be told.
bool is_cached(Bytes part, const File& file, std::uint64_t offset) noexcept;

/// Memory that suits direct reads. Throws `std::bad_alloc`.
std::shared_ptr<std::byte[]> allocate_for_direct_reads(std::size_t size);

}  // namespace onnxmap::platform
