#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"
#include "platform/file.hpp"

namespace onnxmap::platform {

/// Reads a file, pipe, socket or device from where it stands to its end.
class ONNXMAP_API SequentialFile {
 public:
  /// On a FIFO, waits for a writer.
  static Result<SequentialFile> open(const std::filesystem::path& path);
  /// The descriptor stays the caller's.
  explicit SequentialFile(int descriptor) noexcept;
  SequentialFile(SequentialFile&& other) noexcept;
  ~SequentialFile();

  /// Waits for some bytes, even on a non-blocking descriptor. Gives none only at the end.
  Result<std::size_t> read(std::span<std::byte> buffer) const;
  /// What is left of a regular file. Zero for anything else.
  std::uint64_t size_left() const;

 private:
  int descriptor_;
  File owned_{-1};
};

}  // namespace onnxmap::platform
