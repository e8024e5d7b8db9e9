#include "cpu/vector_kernels.hpp"

#ifndef ONNXMAP_X86_64_KERNELS

namespace onnxmap::platform {

Decoded decode_varint_blocks(Bytes /*in*/, std::span<std::byte> /*out*/,
                             std::size_t /*width*/) noexcept {
  return {};
}

Decoded count_tagged_varints(Bytes /*in*/, unsigned /*tag*/) noexcept { return {}; }

std::size_t widen_float16_blocks(const std::byte* /*in*/, std::span<float> /*out*/) noexcept {
  return 0;
}

std::size_t stream_blocks(Bytes /*in*/, std::byte* /*out*/) noexcept { return 0; }

}  // namespace onnxmap::platform

#endif
