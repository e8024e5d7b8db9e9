#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/tensor.hpp"

// Tensors that say more by their values than by their shape, as most Constants do.
namespace onnxmap::overview {

using SmallElement = std::variant<std::int64_t, std::uint64_t, float, double>;

/// None unless the tensor has one to eight real numbers, which lie in the model and can be read.
ONNXMAP_API std::vector<SmallElement> small_elements(const TensorView& tensor);

/// Such as ` {7, 8}`, to follow a type and a shape. Empty for no elements.
ONNXMAP_API std::string elements_suffix(std::span<const SmallElement> elements);

}  // namespace onnxmap::overview
