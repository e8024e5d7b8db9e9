#pragma once

#include <cstddef>

#include "io/resident_set.hpp"
#include "onnxmap/result.hpp"
#include "parameters/box.hpp"
#include "parameters/quantization.hpp"

namespace onnxmap::detail {

/// Writes a box of the weight, which is not empty, in the order of its codes. It tells `resident`,
/// if there is one, of the pages that it touches.
Result<void> dequantize(const Quantization& rule, Box box, std::byte* out,
                        io::ResidentSet* resident);

}  // namespace onnxmap::detail
