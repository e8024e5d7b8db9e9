#pragma once

#include <cstdint>

// A processor multiplies two words into two in one instruction, and standard C++ cannot ask for it.
namespace onnxmap::platform {

struct WideProduct {
  std::uint64_t high;
  std::uint64_t low;
};

constexpr WideProduct multiply_portably(std::uint64_t a, std::uint64_t b) noexcept {
  constexpr std::uint64_t low = 0xFFFFFFFF;
  const std::uint64_t first = (a >> 32U) * (b & low) + ((a & low) * (b & low) >> 32U);
  const std::uint64_t second = (a & low) * (b >> 32U) + (first & low);
  return {(a >> 32U) * (b >> 32U) + (first >> 32U) + (second >> 32U), a * b};
}

inline WideProduct multiply(std::uint64_t a, std::uint64_t b) noexcept {
#if defined(__GNUC__) && defined(__SIZEOF_INT128__) && !defined(ONNXMAP_PORTABLE)
  __extension__ using Wide = unsigned __int128;
  return {static_cast<std::uint64_t>(static_cast<Wide>(a) * b >> 64U), a * b};
#else
  return multiply_portably(a, b);
#endif
}

}  // namespace onnxmap::platform
