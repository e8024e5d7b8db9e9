#pragma once

#include <cstdint>
#include <filesystem>
#include <utility>

#include "onnxmap/result.hpp"

namespace onnxmap::io {

/// Owns a descriptor.
class File {
 public:
  /// Never blocks, even on a FIFO.
  static Result<File> open_for_reading(const std::filesystem::path& path);

  explicit File(int descriptor) noexcept : descriptor_(descriptor) {}
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  int descriptor() const noexcept { return descriptor_; }

 private:
  int descriptor_;
};

struct FileStatus {
  std::uint64_t size = 0;
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t hard_links = 0;
};

/// Fails, saying what it found, for anything but a regular file.
Result<FileStatus> regular_file_status(int descriptor);

}  // namespace onnxmap::io
