#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "onnxmap/stream.hpp"
#include "stream/decompressor.hpp"

namespace onnxmap::stream {

/// Large enough to make system calls rare, and small enough to stay in the processor's cache.
inline constexpr std::size_t buffer_size = std::size_t{256} << 10U;

/// Turns a stream as it comes into plain bytes: tells its compression, and expands it within the
/// limits. Errors have a reason alone.
class Expander {
 public:
  /// `total` is for progress. Zero is unknown.
  Expander(const StreamOptions& options, std::uint64_t total)
      : limits_(options.limits), progress_(options.progress), total_(total) {}

  /// Takes from the front of `in`, and gives plain bytes that are valid until the next call. Gives
  /// none only once `in` is used up. `is_last` says that nothing will follow `in`.
  Result<Bytes> next(Bytes& in, bool is_last);
  /// Fails if the input so far is too short to expand to that many bytes, beyond `free` of them.
  Result<void> check_expansion(std::uint64_t size, std::uint64_t free) const;

 private:
  Result<Bytes> expand(Bytes& in);

  StreamLimits limits_;
  Progress progress_;

  /// The first bytes, until there are enough to tell the compression.
  std::vector<std::byte> signature_;
  Bytes unread_signature_;
  bool knows_compression_ = false;
  std::unique_ptr<Decompressor> decompressor_;
  std::vector<std::byte> expanded_;
  bool has_more_waiting_ = false;

  std::uint64_t total_;
  std::uint64_t taken_ = 0;
  std::uint64_t given_ = 0;
};

}  // namespace onnxmap::stream
