#pragma once

#include <cstddef>
#include <span>

#include "cpu/vector_kernels.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "wire/record.hpp"

// Bulk decoding of varints.
namespace onnxmap::wire {

using platform::Decoded;

/// Writes the low `width` bytes (1, 2, 4 or 8) of each varint, little-endian. Stops when `out` is
/// full, or before a varint that is cut or overlong. May scribble on the rest of `out`.
ONNXMAP_API Decoded decode_varints(Bytes in, std::span<std::byte> out, std::size_t width) noexcept;

/// The same, without vector instructions.
ONNXMAP_API Decoded decode_varints_portably(Bytes in, std::span<std::byte> out,
                                            std::size_t width) noexcept;

}  // namespace onnxmap::wire
