#pragma once

#include <cstdint>
#include <type_traits>

#include "onnxmap/data_type.hpp"
#include "onnxmap/detail/api.hpp"

// The C++ type of each kind of element.
namespace onnxmap {

namespace detail {

ONNXMAP_API float small_float_value(DataType type, unsigned bits) noexcept;

/// A float of 16 bits or fewer, as its bit pattern.
template <DataType Type, unsigned Width>
struct SmallFloat {
  static constexpr DataType data_type = Type;
  static constexpr unsigned width = Width;

  /// Exact. For many elements, `TensorView::convert` is far faster.
  float value() const noexcept { return small_float_value(Type, bits); }

  std::conditional_t<(Width > 8), std::uint16_t, std::uint8_t> bits;
};

/// An integer of fewer than 8 bits, as its bit pattern.
template <DataType Type, unsigned Width, bool Signed>
struct SmallInt {
  static constexpr DataType data_type = Type;
  static constexpr unsigned width = Width;

  constexpr int value() const noexcept {
    constexpr unsigned sign = Signed ? 1U << (Width - 1) : 0;
    return static_cast<int>(bits ^ sign) - static_cast<int>(sign);
  }

  std::uint8_t bits;
};

/// Laid out as `std::complex` is.
template <DataType Type, class Part>
struct Complex {
  static constexpr DataType data_type = Type;

  Part real;
  Part imag;
};

}  // namespace detail

// Each has `bits` and `value()`, but for the last two, which have `real` and `imag`.
using Float16 = detail::SmallFloat<DataType::float16, 16>;
using BFloat16 = detail::SmallFloat<DataType::bfloat16, 16>;
using Float8E4M3FN = detail::SmallFloat<DataType::float8e4m3fn, 8>;
using Float8E4M3FNUZ = detail::SmallFloat<DataType::float8e4m3fnuz, 8>;
using Float8E5M2 = detail::SmallFloat<DataType::float8e5m2, 8>;
using Float8E5M2FNUZ = detail::SmallFloat<DataType::float8e5m2fnuz, 8>;
using Float8E8M0 = detail::SmallFloat<DataType::float8e8m0, 8>;
using Float6E2M3 = detail::SmallFloat<DataType::float6e2m3, 6>;
using Float6E3M2 = detail::SmallFloat<DataType::float6e3m2, 6>;
using Float4E2M1 = detail::SmallFloat<DataType::float4e2m1, 4>;
using Int4 = detail::SmallInt<DataType::int4, 4, true>;
using UInt4 = detail::SmallInt<DataType::uint4, 4, false>;
using Int2 = detail::SmallInt<DataType::int2, 2, true>;
using UInt2 = detail::SmallInt<DataType::uint2, 2, false>;
using Complex64 = detail::Complex<DataType::complex64, float>;
using Complex128 = detail::Complex<DataType::complex128, double>;

/// The data type whose elements are `T`, or `undefined`.
template <class T>
inline constexpr DataType data_type_of = [] {
  // clang-format off
  // NOLINTBEGIN(bugprone-branch-clone): discarded branches all look empty.
  if constexpr (requires { T::data_type; }) return T::data_type;
  else if constexpr (std::is_same_v<T, float>) return DataType::float32;
  else if constexpr (std::is_same_v<T, double>) return DataType::float64;
  else if constexpr (std::is_same_v<T, bool>) return DataType::boolean;
  else if constexpr (std::is_same_v<T, std::int8_t>) return DataType::int8;
  else if constexpr (std::is_same_v<T, std::int16_t>) return DataType::int16;
  else if constexpr (std::is_same_v<T, std::int32_t>) return DataType::int32;
  else if constexpr (std::is_same_v<T, std::int64_t>) return DataType::int64;
  else if constexpr (std::is_same_v<T, std::uint8_t>) return DataType::uint8;
  else if constexpr (std::is_same_v<T, std::uint16_t>) return DataType::uint16;
  else if constexpr (std::is_same_v<T, std::uint32_t>) return DataType::uint32;
  else if constexpr (std::is_same_v<T, std::uint64_t>) return DataType::uint64;
  else return DataType::undefined;
  // NOLINTEND(bugprone-branch-clone)
  // clang-format on
}();

template <class T>
concept Element = data_type_of<T> != DataType::undefined;

/// Several share a byte.
template <class T>
concept SubByteElement = Element<T> && (T::width < 8);

/// Can be pointed at where it lies. Not `bool`, since a stored one may be any byte.
template <class T>
concept AddressableElement = Element<T> && !SubByteElement<T> && !std::is_same_v<T, bool>;

template <class T>
concept ConversionTarget = AddressableElement<T> && std::is_arithmetic_v<T>;

}  // namespace onnxmap
