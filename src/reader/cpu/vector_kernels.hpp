#pragma once

#include <cstddef>
#include <span>

#include "onnxmap/bytes.hpp"

// They choose their instructions at run time, in the way of GCC and Clang.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(ONNXMAP_PORTABLE)
#define ONNXMAP_X86_64_KERNELS
#endif

// Loops in vector instructions. Each does as much of its job as this processor has instructions
// for, which may be nothing, and says how much. The caller's portable code does the rest.
namespace onnxmap::platform {

struct Decoded {
  std::size_t consumed = 0;  ///< Bytes of input.
  std::size_t count = 0;     ///< Numbers among them.
};

#ifdef ONNXMAP_X86_64_KERNELS

/// Writes the low `width` bytes of each varint, little-endian. May scribble on the rest of `out`.
Decoded decode_varint_blocks(Bytes in, std::span<std::byte> out, std::size_t width) noexcept;

/// Passes whole records that each hold this one-byte tag and a varint of at most ten bytes.
Decoded count_tagged_varints(Bytes in, unsigned tag) noexcept;

/// Gives how many elements it did.
std::size_t widen_float16_blocks(const std::byte* in, std::span<float> out) noexcept;

/// Copies without bringing `out` into the processor's cache, which spares reading it first. Gives
/// how many bytes it did.
std::size_t stream_blocks(Bytes in, std::byte* out) noexcept;

#else

inline Decoded decode_varint_blocks(Bytes, std::span<std::byte>, std::size_t) noexcept {
  return {};
}
inline Decoded count_tagged_varints(Bytes, unsigned) noexcept { return {}; }
inline std::size_t widen_float16_blocks(const std::byte*, std::span<float>) noexcept { return 0; }
inline std::size_t stream_blocks(Bytes, std::byte*) noexcept { return 0; }

#endif

}  // namespace onnxmap::platform
