#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "onnxmap/byte_source.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::remote {

/// Takes a file's bytes in order. An offset of zero starts the file again.
using Sink = std::function<Result<void>(std::uint64_t offset, Bytes bytes)>;

/// A file on a server or in a store, which may be replaced at any time. Errors have a reason alone.
class ONNXMAP_API RemoteFile {
 public:
  /// What was learned on opening it.
  struct Facts {
    std::string name{};
    std::string identity{};
    std::optional<std::uint64_t> size{};
    /// It was written at most this long before, if the store tells.
    std::optional<std::chrono::duration<double>> age{};
    /// Whether the store can tell this content from any later one.
    bool has_version = false;
    bool gives_ranges = false;
    bool is_thread_safe = false;
    bool is_distant = false;
  };

  RemoteFile() = default;
  RemoteFile(const RemoteFile&) = delete;
  RemoteFile& operator=(const RemoteFile&) = delete;
  virtual ~RemoteFile() = default;

  virtual const Facts& facts() const noexcept = 0;

  // If it has a version, each of these fails with `changed` once the store has another.
  virtual Result<void> require_same_version() = 0;
  /// Only if it gives ranges, and has a size.
  virtual Result<std::uint64_t> read(std::span<const ReadRequest> requests) = 0;
  /// In one request. Gives the size.
  virtual Result<std::uint64_t> download(const Sink& sink) = 0;

  virtual Result<std::shared_ptr<RemoteFile>> open_data_file(std::string_view location) = 0;
};

/// A source that gives one version of a model and of its data files, or fails with `changed`. What
/// has no version or no ranges is downloaded once, up to `most_downloaded` bytes in all.
ONNXMAP_API Result<std::shared_ptr<ByteSource>> one_version_of(std::shared_ptr<RemoteFile> model,
                                                               std::uint64_t most_downloaded);

}  // namespace onnxmap::remote
