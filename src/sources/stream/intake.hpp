#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "onnxmap/stream.hpp"
#include "stream/decompressor.hpp"
#include "stream/plain_reader.hpp"

namespace onnxmap::stream {

/// Large enough to make system calls rare, and small enough to stay in the processor's cache.
inline constexpr std::size_t buffer_size = std::size_t{256} << 10U;

/// Takes a stream as it comes: tells its compression, expands it within the limits, and keeps the
/// first failure.
class Intake {
 public:
  /// `path` is where the stream comes from, if anywhere.
  Intake(StreamHandler& handler, const StreamOptions& options, const std::filesystem::path& path);

  /// For progress. Zero is unknown.
  void expect(std::uint64_t total) noexcept { total_ = total; }
  Result<void> push(Bytes in);
  Result<void> finish();
  /// Adds the stream's name to an error that has a reason alone.
  Error named(const Error& error) const;

 private:
  /// Runs one call's work unless an earlier call failed.
  template <class Work>
  Result<void> guarded(Work work);
  Result<void> choose_compression();
  Result<void> feed(Bytes in);
  Result<void> check_sizes() const;

  std::string name_;
  StreamLimits limits_;
  Progress progress_;
  /// Null if the options were refused.
  std::unique_ptr<PlainReader> plain_;
  std::optional<Error> failure_;

  /// The first bytes, until there are enough to tell the compression.
  std::vector<std::byte> signature_;
  std::unique_ptr<Decompressor> decompressor_;
  std::vector<std::byte> expanded_;

  std::uint64_t total_ = 0;
  std::uint64_t taken_ = 0;
  std::uint64_t given_ = 0;
};

}  // namespace onnxmap::stream
