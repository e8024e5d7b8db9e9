#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "io/known_file.hpp"
#include "onnxmap/options.hpp"
#include "platform/path.hpp"

namespace onnxmap::detail {

/// Where a source's bytes came from.
struct Origin {
  /// What locations are relative to. Empty if nothing says.
  std::filesystem::path data_folder(const ExternalOptions& options) const {
    if (!options.base_folder.empty()) return options.base_folder;
    return path().parent_path();
  }
  std::filesystem::path path() const { return platform::path_from(absolute_path); }

  /// Call it just before opening the input.
  void note_surroundings(const ExternalOptions& options) {
    opened_at = platform::file_clock_now();
    exact_time = platform::exact_time_now();
    const std::filesystem::path folder = data_folder(options);
    if (folder.empty()) return;
    if (const auto status = platform::status_at(folder)) data_folder_id = status->id;
  }

  std::string given_path{};
  /// Made absolute on opening, with its links unresolved. Empty unless opened by path.
  std::string absolute_path{};
  /// Whether the source's content is that of a file or a `ByteSource`, from `file_offset` on.
  bool is_file = false;
  std::uint64_t file_offset = 0;
  /// The regular file that the path or descriptor led to. Unless `is_file`, it is read as a stream,
  /// and may be compressed.
  std::optional<io::KnownFile> file{};
  platform::FileId data_folder_id{};
  /// No later change has an earlier stamp.
  platform::Moment opened_at = 0;
  /// Of opening too. No earlier change has a later stamp, but a later one may have an earlier
  /// stamp.
  platform::Moment exact_time = 0;
};

}  // namespace onnxmap::detail
