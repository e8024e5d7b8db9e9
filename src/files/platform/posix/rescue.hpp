#pragma once

#include <cstdint>
#include <optional>

#include "onnxmap/bytes.hpp"
#include "platform/file.hpp"
#include "platform/mapping.hpp"

// Moving a mapping off its file, while other threads read it. Only Linux does. A signal handler may
// call these, one at a time.
namespace onnxmap::platform {

/// Mapped bytes, and where their file has them.
struct MappedRange {
  Bytes bytes{};
  std::uint64_t offset = 0;
};

/// An unnamed file with that range at the same offset. It lies beside the original, where a file
/// system may clone it, or else in the folder for temporary files. Nothing if neither has room.
std::optional<File> copy_to_an_unnamed_file(int descriptor, MappedRange range) noexcept;

/// Puts the copy, or without one memory, under the same addresses. Written pages stay as they are.
bool move_mapping(MappedRange range, MapAs mode, const std::optional<File>& copy) noexcept;

/// Makes every touch raise SIGBUS, as if the file were empty.
void revoke_mapping(Bytes mapped, int descriptor) noexcept;

/// Makes the pages under part of a mapping read as zeros. Every system does this one.
bool put_zeros_over(Bytes part) noexcept;

}  // namespace onnxmap::platform
