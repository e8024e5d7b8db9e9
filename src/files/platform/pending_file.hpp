#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "onnxmap/bytes.hpp"
#include "onnxmap/result.hpp"
#include "platform/file.hpp"
#include "platform/permissions.hpp"

namespace onnxmap::platform {

/// A file that appears at its path whole, or not at all. Until then it has no name, or is marked
/// for deletion, where the system allows, so that even a kill leaves nothing behind. Errors name
/// the path.
class PendingFile {
 public:
  /// Only a regular file may be at the path. A link is replaced, and its target left alone.
  static Result<PendingFile> create(const std::filesystem::path& path,
                                    const Permissions& permissions);
  /// Whether the name is one that such a file has on its way.
  static bool is_temporary(const std::filesystem::path& path);

  PendingFile(PendingFile&& other) noexcept;
  PendingFile& operator=(PendingFile&& other) = delete;
  ~PendingFile();

  Result<void> write(Bytes bytes);
  /// Waits until all that was written is on disk.
  Result<void> flush();
  /// After `flush`: gives up its descriptors, where those are scarce. It then has a temporary name,
  /// which a kill leaves behind.
  Result<void> set_aside();
  /// After `flush`: gives the file its path, and waits until that is on disk too.
  Result<void> publish();

 private:
  explicit PendingFile(std::filesystem::path path) noexcept : path_(std::move(path)) {}

  static std::string fresh_temporary_name();

  Result<void> open(const Permissions& permissions);
  // POSIX alone has these four.
  Result<void> open_folder();
  Result<void> create_named();
  Result<void> give_a_temporary_name();
  /// For a file without a name that cannot be given one.
  Result<void> copy_to_a_named_file();
  /// For the system call that has just failed.
  Error failure(std::string_view attempt) const;
  Error not_replaceable() const;

  std::filesystem::path path_;
  Permissions permissions_;
  std::filesystem::path folder_path_;
  File folder_{-1};
  File file_{-1};
  std::string temporary_name_;  ///< Empty while the file has none.
  std::uint64_t written_ = 0;
};

}  // namespace onnxmap::platform
