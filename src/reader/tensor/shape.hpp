#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "cpu/arithmetic.hpp"
#include "cpu/compiler.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/list.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/tensor.hpp"
#include "schema/element_types.hpp"

// Sizes that follow from a type and a shape, and the errors for those that do not.
namespace onnxmap::detail {

inline constexpr std::uint64_t largest_size = std::numeric_limits<std::int64_t>::max();
/// Any multiple of this many bytes holds a whole number of elements, of any type.
inline constexpr std::size_t whole_elements = 48;

/// Nothing if a dimension is negative or the product overflows.
template <class Dims>
std::optional<std::uint64_t> product_of(const Dims& dims) noexcept {
  std::uint64_t product = 1;
  bool overflowed = false;
  bool empty = false;
  for (const std::int64_t dim : dims) {
    if (dim < 0) return std::nullopt;
    empty |= dim == 0;
    const auto [high, low] = platform::multiply(product, static_cast<std::uint64_t>(dim));
    overflowed |= high != 0 || low > largest_size;
    product = low;
  }
  if (overflowed && !empty) return std::nullopt;
  return product;
}

/// The bytes that `count` elements take. Nothing if that overflows.
inline std::optional<std::uint64_t> packed_size(std::uint64_t count, unsigned bits) noexcept {
  const auto [high, low] = platform::multiply(count / 8, bits);
  const std::uint64_t rest = (count % 8 * bits + 7) / 8;
  if (high != 0 || low > largest_size - rest) return std::nullopt;
  return low + rest;
}

/// What a tensor of a fixed-width type should hold.
struct Layout {
  const schema::ElementSpec* spec = nullptr;
  std::uint64_t count = 0;
  std::uint64_t size = 0;  ///< In bytes.
};

ONNXMAP_API Result<Layout> layout_of(const TensorView& tensor);

/// Puts the tensor's name before the reason, and adds its place.
ONNXMAP_COLD ONNXMAP_API Error tensor_error(const TensorView& tensor, ErrorCode code,
                                            std::string_view reason);

/// Such as "[2, 3]", cut short if it is very long.
std::string shape_text(const List<std::int64_t>& dims);
std::string type_text(DataType type);
inline std::string type_and_shape(const TensorView& tensor) {
  return type_text(tensor.data_type()) + shape_text(tensor.dims());
}
/// Why `product_of` gave nothing.
std::string explain_bad_shape(const List<std::int64_t>& dims);

/// The data has `found` of `unit` where the shape needs `needed`.
ONNXMAP_COLD ONNXMAP_API Error size_error(const TensorView& tensor, std::string_view holder,
                                          std::uint64_t found, std::uint64_t needed,
                                          std::string_view unit);
ONNXMAP_COLD ONNXMAP_API Error misplaced_strings_error(const TensorView& tensor);
/// Fails unless a caller's buffer has the size needed.
Result<void> require_buffer(const TensorView& tensor, std::uint64_t given, std::uint64_t needed,
                            std::string_view unit = "bytes");

}  // namespace onnxmap::detail
