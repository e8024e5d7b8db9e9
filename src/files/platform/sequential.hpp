#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"
#include "platform/file.hpp"

// Reading a file, pipe, socket or device from where it stands to its end.
namespace onnxmap::platform {

/// On a FIFO, waits for a writer.
ONNXMAP_API Result<File> open_sequential(const std::filesystem::path& path);
/// A roomy pipe lets its writer run while the reader works. Anything else refuses, harmlessly.
ONNXMAP_API void widen_pipe(int descriptor) noexcept;
/// Waits for some bytes, even on a non-blocking descriptor. Gives none only at the end.
ONNXMAP_API Result<std::size_t> read_next(int descriptor, std::span<std::byte> buffer);
/// Nothing for a pipe.
ONNXMAP_API std::optional<std::uint64_t> position_of(int descriptor) noexcept;

}  // namespace onnxmap::platform
