#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "base/error_kinds.hpp"
#include "onnxmap/stream.hpp"
#include "open/origin.hpp"

namespace onnxmap::stream {

/// A stream's bytes as they come, compressed or not, and where they come from.
struct ONNXMAP_API RawInput {
  /// Checks the options too. On a FIFO, waits for a writer.
  static Result<RawInput> open(const StreamInput& input, const StreamOptions& options);
  /// The same for bytes that have no place, and that the caller brings.
  static Result<RawInput> placeless(const StreamOptions& options);

  /// Adds the stream's name to an error that has a reason alone.
  Error named(const Error& error) const { return detail::in_file(error, origin.given_path); }

  detail::Origin origin{};
  /// With absolute folders.
  StreamOptions options{};
  /// Waits for some bytes. Gives none only at the end.
  std::function<Result<std::size_t>(std::span<std::byte> buffer)> read{};
  /// Zero is unknown.
  std::uint64_t size = 0;
  /// Null unless the bytes come from one.
  std::shared_ptr<ByteSource> source{};
};

/// What becomes of a stream's large payloads as they go by.
struct PayloadUse {
  /// If not, no disk is used, and reading one fails.
  bool keep = true;
  /// If set, it is also given the stream's events. Their views find no data files.
  StreamHandler* handler = nullptr;
  /// They are kept off the disk, as what was decrypted in memory must be.
  bool in_memory = false;
};

ONNXMAP_API Result<Document> open_document(const RawInput& input, const PayloadUse& use);

/// Something other than a message, which a stream may hold.
struct OtherFormat {
  /// Given at least `telling_size` plain bytes, unless the stream is shorter.
  std::function<Result<bool>(Bytes start)> has_start;
  /// Given all of them, which are kept whatever the `PayloadUse` says.
  std::function<Result<Document>(const std::shared_ptr<ByteSource>& plain)> open;

  static constexpr std::size_t telling_size = 16;
};

ONNXMAP_API Result<Document> open_document(const RawInput& input, const PayloadUse& use,
                                           const OtherFormat& other);

}  // namespace onnxmap::stream
