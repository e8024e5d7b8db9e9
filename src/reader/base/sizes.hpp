#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "base/text.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"

// Sizes in a model have 64 bits, and those in memory may have 32.
namespace onnxmap::detail {

/// Protobuf's own readers refuse a longer message.
inline constexpr std::uint64_t largest_protobuf = std::numeric_limits<std::int32_t>::max();

inline constexpr auto largest_in_memory =
    static_cast<std::uint64_t>(std::numeric_limits<std::ptrdiff_t>::max());

/// For a size or a position in something that lies in memory already, and so fits.
constexpr std::size_t held_size(std::uint64_t size) noexcept {
  return static_cast<std::size_t>(size);
}

/// A count of bytes, with any of the units kB, MB, GB, TB, KiB, MiB, GiB and TiB, in either case.
/// With a unit it may have a fraction, as `1.5GB` does. Nothing unless it is one, and fits.
ONNXMAP_API std::optional<std::uint64_t> parse_size(std::string_view text);

/// For something that is about to be brought into memory.
inline Result<std::size_t> size_to_hold(std::uint64_t size) {
  if (size <= largest_in_memory) return held_size(size);
  return Error(ErrorCode::out_of_memory,
               concat(size, " bytes do not fit this machine's address space"));
}

}  // namespace onnxmap::detail
