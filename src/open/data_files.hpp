#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/content.hpp"
#include "io/known_file.hpp"
#include "onnxmap/result.hpp"
#include "open/input.hpp"

namespace onnxmap::detail {

/// No Git LFS pointer is larger. A file that may be one is always brought into memory.
inline constexpr std::size_t largest_pointer = 1024;

/// Starts the location of a tensor whose data is in no file. `onnx`'s checker passes over a
/// location that starts with '#'.
inline constexpr std::string_view left_out_mark = "#left-out-";

struct DataFile : std::enable_shared_from_this<DataFile> {
  Owner mapping_ticket;
  io::Content content;
  // Both are empty if a resolver or a `ByteSource` gave the bytes.
  std::string path;
  std::optional<io::KnownFile> file;
  bool from_resolver = false;
};

/// The whole file that a location names, brought in on first use and kept while the input lives.
/// An error has a reason alone, and is not remembered.
///
/// Fails with `changed` unless the file has stood unchanged since the model was opened.
ONNXMAP_API Result<const DataFile*> data_file(const OpenInput& input, std::string_view location);

/// Whether an attempt at a data file failed on the way, and so tells nothing about the file.
ONNXMAP_API bool is_failed_read(const OpenInput& input, const Error& error);

ONNXMAP_API DataFileFacts facts_of(const DataFile& file) noexcept;

/// What is known of a data file without bringing it in, so it has no `file` and no `bytes`.
struct FoundFile : DataFileFacts {
  std::string_view path{};  ///< Valid while the input lives.
  bool is_in_callers_memory = false;
};

/// As `data_file`, but a local file is neither mapped nor read, unless it is tiny.
ONNXMAP_API Result<FoundFile> find_data_file(const OpenInput& input, std::string_view location);

/// As `data_file`, for a brief look: a file that the source does not hold yet is read by ranges,
/// and not kept.
ONNXMAP_API Result<std::shared_ptr<const DataFile>> peek_at_data_file(const OpenInput& input,
                                                                      std::string_view location);

/// A file that the caller has named, and no model, so that no folder confines it.
ONNXMAP_API Result<std::shared_ptr<const DataFile>> named_data_file(
    const std::filesystem::path& path, Loading loading);
ONNXMAP_API Result<std::shared_ptr<const DataFile>> named_data_file(
    std::shared_ptr<ByteSource> source);

/// One that a file of another format names. It is confined as that of a model there would be.
ONNXMAP_API Result<std::shared_ptr<const DataFile>> data_file_beside(
    const std::filesystem::path& path, std::string_view location, const OpenOptions& options);

/// For a model that only describes a file of another format: makes the location mean that file.
ONNXMAP_API Result<void> stand_in_for(const OpenInput& input, std::string_view location,
                                      const std::shared_ptr<const DataFile>& file);
ONNXMAP_API bool is_a_stand_in(const OpenInput& input) noexcept;

}  // namespace onnxmap::detail
