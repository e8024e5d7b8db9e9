#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "io/content.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/error.hpp"
#include "platform/file.hpp"

namespace onnxmap::io {

/// A file as it was when it was opened. A path may lead elsewhere later, and this tells.
///
/// An unchanged stamp settles the question at once. Any other is settled by the bytes, so a touched
/// file is still itself, and a new one under a reused number is not.
class ONNXMAP_API KnownFile {
 public:
  /// `opened_at` was taken before `status`, and both before any byte was read.
  KnownFile(const platform::FileStatus& status, platform::Moment opened_at) noexcept;
  KnownFile(const KnownFile& other) noexcept : KnownFile(other.status_, other.opened_at_) {}
  KnownFile& operator=(const KnownFile&) = delete;

  const platform::FileStatus& status() const noexcept { return status_; }
  platform::Moment opened_at() const noexcept { return opened_at_; }

  /// Opens the path if it leads to this very file, at its old size, and that still holds `content`.
  std::optional<platform::File> reopen(const std::filesystem::path& path,
                                       const Content* content = nullptr) const;
  /// Whether the path leads to this file or to an exact copy.
  bool is_or_has_copy_at(const std::filesystem::path& path, const Content& content) const;
  /// Whether that is this file's status, with nothing to make sure of.
  bool is_untouched(const platform::FileStatus& now) const noexcept;

 private:
  platform::FileStatus status_;
  platform::Moment opened_at_;
  /// The latest stamp under which the file is known to hold what it held.
  mutable std::atomic<platform::Moment> vouched_;
};

/// Whether an open file holds exactly these bytes.
bool holds(const platform::File& file, const Content& content);
/// Takes bytes in turn, and fails at the first that the file does not have next.
std::function<Result<void>(Bytes)> comparer_with(const platform::File& file);

}  // namespace onnxmap::io
