#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <utility>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::platform {

/// Owns a descriptor. On Windows, that is one of the C runtime's.
class ONNXMAP_API File {
 public:
  /// Never blocks, even on a FIFO.
  static Result<File> open_for_reading(const std::filesystem::path& path);
  /// Another descriptor for the same open file.
  static Result<File> duplicate(int descriptor);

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
  /// For a descriptor that someone else has closed, and whose number may be another file's by now.
  void abandon() noexcept { descriptor_ = -1; }

 private:
  int descriptor_;
};

/// Opens `path`, which lies below `root`, one name at a time. Meeting a symbolic link gives
/// `forbidden_location`.
Result<File> open_without_links(const std::filesystem::path& root,
                                const std::filesystem::path& path);
/// How many descriptors the process may have.
std::size_t descriptor_limit() noexcept;
/// In bytes. No path of this length or more can be opened.
std::size_t longest_path() noexcept;

/// Apple's systems and Windows refuse to move much more in one call.
inline constexpr std::size_t largest_transfer = std::size_t{1} << 30U;

/// Gives how many bytes it read, which is fewer than asked only at the end of the file.
ONNXMAP_API Result<std::size_t> read_at(int descriptor, std::uint64_t offset,
                                        std::span<std::byte> into);

/// If false, `last_failure` tells why.
bool write_at(int descriptor, std::uint64_t offset, Bytes bytes) noexcept;

/// A copy of a range that lies inside the file. It is aligned for any element and any vector load.
Result<Memory> read_into_memory(int descriptor, std::uint64_t offset, std::size_t length);

/// Nanoseconds since 1970, on the clock that stamps files.
using Moment = std::int64_t;
inline constexpr Moment one_second = 1'000'000'000;

/// No change from now on gets an earlier stamp.
ONNXMAP_API Moment file_clock_now() noexcept;
/// No change so far has a later stamp.
ONNXMAP_API Moment exact_time_now() noexcept;
/// Whether a change with that stamp was surely over by then. Stamps are coarse, so a tie is not.
ONNXMAP_API bool surely_before(Moment stamp, Moment moment) noexcept;

/// Which file it is, as far as its file system says. Some give a freed number to the next file, and
/// some give one number to all, so equal ones prove nothing by themselves: see `KnownFile`.
struct FileId {
  bool operator==(const FileId&) const = default;

  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  Moment born = 0;  ///< Zero where the file system does not keep it.
};

struct FileStatus {
  FileId id;
  bool is_regular = false;
  std::uint64_t size = 0;
  std::uint64_t hard_links = 0;
  /// The last write, rename, link or touch. Unlike the time of modification, it cannot be set.
  Moment changed = 0;
  Moment modified = 0;
  std::uint32_t mode = 0;  ///< The permission bits.
  std::uint32_t owner = 0;
  std::uint32_t group = 0;
};

/// Fails, saying what it found, for anything but a regular file.
ONNXMAP_API Result<FileStatus> regular_file_status(int descriptor);

// These two are safe in a signal handler.

/// Asks a network or FUSE mount's server, as `regular_file_status` and `status_at` do.
std::optional<FileStatus> current_status_of(int descriptor) noexcept;
/// What such a mount remembers, which may be a minute old. It lacks the time of birth.
std::optional<FileStatus> status_of(int descriptor) noexcept;

/// A file that is being truncated has its new size before it has its new stamp. This waits for that
/// to end, where the system allows. It may move the descriptor's position.
void wait_for_truncation(int descriptor) noexcept;

enum class AtLink : std::uint8_t { follow, stop };

/// Of a file of any kind. Nothing if it cannot be reached.
ONNXMAP_API std::optional<FileStatus> status_at(const std::filesystem::path& path,
                                                AtLink at_link = AtLink::follow) noexcept;

}  // namespace onnxmap::platform
