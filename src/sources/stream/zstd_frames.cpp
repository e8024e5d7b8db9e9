#include "stream/zstd_frames.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace onnxmap::stream {

void ZstdFrames::follow(Bytes in) noexcept {
  while (!in.empty()) {
    const std::uint64_t skipped = std::min<std::uint64_t>(skip_, in.size());
    skip_ -= skipped;
    in = in.subspan(skipped);
    if (in.empty()) return;

    value_ |= std::to_integer<std::uint32_t>(in.front()) << (8 * got_);
    in = in.subspan(1);
    if (++got_ != size_of_part()) continue;
    got_ = 0;
    read_part(std::exchange(value_, 0));
  }
}

unsigned ZstdFrames::size_of_part() const noexcept {
  if (next_ == Part::descriptor) return 1;
  return next_ == Part::block_header ? 3 : 4;
}

void ZstdFrames::read_part(std::uint32_t value) noexcept {
  switch (next_) {
    case Part::magic:
      next_ = value >> 4U == 0x184D2A5U ? Part::skippable_size : Part::descriptor;
      return;
    case Part::skippable_size:
      skip_ = value;
      next_ = Part::magic;
      return;
    case Part::descriptor: {
      constexpr std::array<unsigned, 4> dictionary_id{0, 1, 2, 4};
      constexpr std::array<unsigned, 4> content_size{0, 2, 4, 8};
      // A single segment has no window byte, but always states its size.
      const bool single_segment = (value & 0x20U) != 0;
      const unsigned size = content_size[value >> 6U];
      skip_ = dictionary_id[value & 3U] + (single_segment ? std::max(size, 1U) : size + 1);
      has_checksum_ = (value & 4U) != 0;
      next_ = Part::block_header;
      return;
    }
    case Part::block_header: {
      const bool repeats_one_byte = (value >> 1U & 3U) == 1;
      skip_ = repeats_one_byte ? 1 : value >> 3U;
      if ((value & 1U) == 0) return;
      skip_ += has_checksum_ ? 4 : 0;
      next_ = Part::magic;
    }
  }
}

}  // namespace onnxmap::stream
