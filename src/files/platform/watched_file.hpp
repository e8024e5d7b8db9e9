#pragma once

#include <atomic>
#include <filesystem>
#include <optional>

#include "onnxmap/result.hpp"
#include "platform/file.hpp"

namespace onnxmap::platform {

/// A regular file that is open, as it was before any byte was read.
struct OpenFile {
  int descriptor;
  FileStatus status;
  /// Absolute. Empty if the descriptor is a caller's.
  std::filesystem::path path;
};

/// Tells whether a file has been written to, by its size and stamps.
///
/// It asks a descriptor of its own where it has one, and otherwise the path. Without a descriptor
/// it cannot follow a file that has left its path, so that counts as a change too.
class WatchedFile {
 public:
  /// Whether it may keep a descriptor. All of them together take a quarter of the process's limit.
  static bool may_keep_a_descriptor() noexcept;
  /// Another descriptor of the file, if it may keep one, or has no path to go by.
  static std::optional<File> spare_descriptor(const OpenFile& file);

  WatchedFile(const OpenFile& file, std::optional<File> kept);
  WatchedFile(const WatchedFile&) = delete;
  WatchedFile& operator=(const WatchedFile&) = delete;
  ~WatchedFile() { keep(std::nullopt); }

  /// Call it before the first read. A file that was written a moment ago could change again under
  /// the same stamp, so this waits for the clock's next tick.
  void settle() const noexcept;
  /// Once true, always true.
  bool has_changed() const noexcept;

  /// Its own, or -1. A host that closes every descriptor, as a daemon does, takes it away.
  int descriptor() const noexcept;
  /// Calls `work` with a descriptor of the file.
  template <class Work>
  auto with_descriptor(Work work) const -> decltype(work(0)) {
    if (const int own = descriptor(); own >= 0) return work(own);
    const Result<File> file = reopen();
    if (!file) return file.error();
    return work(file->descriptor());
  }

  // These may be called from a signal handler, while no other thread uses the descriptor.

  std::optional<File> give_up_descriptor() noexcept;
  /// Closes its descriptor, and keeps this one of the same file, if any.
  void keep(std::optional<File> file) noexcept;
  /// Turns to a copy that has no path. Without one, it has no file from then on.
  void follow(std::optional<File> copy) noexcept;

 private:
  Result<File> reopen() const;
  std::optional<FileStatus> recent_status_of(int descriptor) const noexcept;
  bool is_same_file(const std::optional<FileStatus>& found) const noexcept;

  FileStatus status_;
  std::filesystem::path path_;
  std::optional<File> kept_;
  mutable std::atomic<bool> changed_{false};
  mutable std::atomic<Moment> quickest_answer_{one_second / 20};
  mutable std::atomic<Moment> ask_again_at_{0};
};

}  // namespace onnxmap::platform
