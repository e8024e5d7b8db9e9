#pragma once

#include <optional>

#include "onnxmap/bytes.hpp"
#include "onnxmap/tensor.hpp"

namespace onnxmap::python {

/// Nothing if the elements need decoding, unless they are `required` in place. Either way, raises
/// unless the data is of a size that can fit the shape, so that it is safe to allocate for it.
std::optional<Bytes> bytes_in_place(const TensorView& tensor, bool required);

}  // namespace onnxmap::python
