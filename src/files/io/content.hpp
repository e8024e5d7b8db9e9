#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "io/region.hpp"
#include "onnxmap/byte_source.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::io {

/// Opening reads this much of a distant source first.
inline constexpr std::size_t distant_opening_read = std::size_t{128} << 10U;

/// All the bytes of one file: in memory, or behind a `ByteSource`. Copies share them. Errors have a
/// reason alone, and ranges lie inside the file.
class ONNXMAP_API Content {
 public:
  Content() = default;
  explicit Content(Region region) noexcept;
  /// In memory if the source maps.
  static Result<Content> of(std::shared_ptr<ByteSource> source);

  std::uint64_t size() const noexcept { return size_; }
  bool is_in_memory() const noexcept { return in_memory_; }
  /// Whether its bytes may be handed on unchecked. Those of a file that could change must be
  /// `read`.
  bool can_lend() const noexcept { return in_memory_ && region_.is_steady(); }
  /// Empty unless it is in memory.
  const Region& region() const noexcept { return region_; }
  bool comes_from_a_source() const noexcept { return guarded_ != nullptr; }
  bool is_thread_safe() const noexcept;
  bool is_distant() const noexcept;
  /// What its source gave on opening. Empty if it has none.
  std::string_view identity() const noexcept;

  /// Fills all of each request, or fails.
  Result<void> read(std::span<const ReadRequest> requests) const;
  /// For one who reads in order. It takes what `prefetch` has had a distant source bring.
  Result<void> read(std::uint64_t offset, std::span<std::byte> into) const;
  /// Shows a range a few megabytes at a time, in bounded memory.
  Result<void> visit(std::uint64_t offset, std::uint64_t length,
                     const std::function<Result<void>(Bytes)>& see) const;
  /// Starts reading a range, without waiting.
  void prefetch(std::uint64_t offset, std::uint64_t length) const noexcept;

  /// Only if it comes from a source.
  Result<Content> open_data_file(std::string_view location) const;

 private:
  class GuardedSource;

  Region region_;
  std::shared_ptr<GuardedSource> guarded_;
  std::uint64_t size_ = 0;
  bool in_memory_ = true;
};

}  // namespace onnxmap::io
