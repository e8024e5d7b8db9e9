#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "onnxmap/elements.hpp"
#include "schema/element_types.hpp"
#include "tensor/small_floats.hpp"

// From elements in `raw_data` layout to C++'s own numbers.
namespace onnxmap::detail {

template <class T, class Take>
void for_each_of(const std::byte* data, std::size_t count, Take take) {
  for (std::size_t i = 0; i < count; ++i) take(i, load_element<T>(data, i));
}

template <class Take>
void for_each_small_float(DataType type, const std::byte* data, std::size_t count, Take take) {
  std::array<float, 512> floats;
  for (std::size_t first = 0; first < count; first += floats.size()) {
    const std::size_t size = std::min(floats.size(), count - first);
    widen_floats(type, data + first / 8 * bit_width(type), {floats.data(), size});
    for (std::size_t i = 0; i < size; ++i) take(first + i, floats[i]);
  }
}

/// Calls `take(index, number)` for each element, with a type that holds it exactly. A complex
/// element gives two numbers. Not for strings.
template <class Take>
void for_each_number(const schema::ElementSpec& spec, const std::byte* data, std::size_t count,
                     Take take) {
  switch (spec.type) {
    case DataType::float32: return for_each_of<float>(data, count, take);
    case DataType::float64: return for_each_of<double>(data, count, take);
    case DataType::complex64: return for_each_of<float>(data, 2 * count, take);
    case DataType::complex128: return for_each_of<double>(data, 2 * count, take);
    case DataType::boolean: return for_each_of<bool>(data, count, take);
    case DataType::int8: return for_each_of<std::int8_t>(data, count, take);
    case DataType::int16: return for_each_of<std::int16_t>(data, count, take);
    case DataType::int32: return for_each_of<std::int32_t>(data, count, take);
    case DataType::int64: return for_each_of<std::int64_t>(data, count, take);
    case DataType::uint8: return for_each_of<std::uint8_t>(data, count, take);
    case DataType::uint16: return for_each_of<std::uint16_t>(data, count, take);
    case DataType::uint32: return for_each_of<std::uint32_t>(data, count, take);
    case DataType::uint64: return for_each_of<std::uint64_t>(data, count, take);
    default: break;
  }
  if (spec.kind == schema::ElementKind::floating)
    return for_each_small_float(spec.type, data, count, take);
  const unsigned sign = spec.kind == schema::ElementKind::signed_int ? 1U << (spec.bits - 1) : 0;
  for (std::size_t i = 0; i < count; ++i) {
    take(i, static_cast<std::int8_t>(static_cast<int>(load_bits(data, i, spec.bits) ^ sign) -
                                     static_cast<int>(sign)));
  }
}

}  // namespace onnxmap::detail
