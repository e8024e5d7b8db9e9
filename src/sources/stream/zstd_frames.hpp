#pragma once

#include <cstdint>

#include "onnxmap/bytes.hpp"

namespace onnxmap::stream {

/// Follows the frame and block headers of a zstd stream (RFC 8878), because Boost's filter takes a
/// cut for a clean end. Damage is left to the filter.
class ZstdFrames {
 public:
  void follow(Bytes in) noexcept;
  bool between_frames() const noexcept { return next_ == Part::magic && got_ == 0 && skip_ == 0; }

 private:
  enum class Part : std::uint8_t { magic, descriptor, block_header, skippable_size };

  unsigned size_of_part() const noexcept;
  void read_part(std::uint32_t value) noexcept;

  std::uint64_t skip_ = 0;  ///< Bytes before the next part.
  Part next_ = Part::magic;
  std::uint32_t value_ = 0;
  unsigned got_ = 0;
  bool has_checksum_ = false;
};

}  // namespace onnxmap::stream
