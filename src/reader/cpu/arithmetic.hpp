#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <utility>

// What a compiler does in an instruction or two, and standard C++ cannot ask for.
namespace onnxmap::platform {

/// The same in standard C++, for compilers that lack the extensions.
namespace portable {

template <std::integral T>
constexpr std::uint64_t magnitude_of(T value) noexcept {
  const auto bits = static_cast<std::uint64_t>(value);
  return std::cmp_less(value, 0) ? 0 - bits : bits;
}

template <std::integral Out>
constexpr bool store_overflows(bool negative, std::uint64_t magnitude, Out& out) noexcept {
  using Limits = std::numeric_limits<Out>;
  out = static_cast<Out>(negative ? 0 - magnitude : magnitude);
  return magnitude > magnitude_of(negative ? Limits::min() : Limits::max());
}

template <class A, class B, class Product>
constexpr bool multiply_overflows(A a, B b, Product& product) noexcept {
  const std::uint64_t x = magnitude_of(a);
  const std::uint64_t y = magnitude_of(b);
  return store_overflows(std::cmp_less(a, 0) != std::cmp_less(b, 0), x * y, product) ||
         (x != 0 && x * y / x != y);
}

template <class A, class B, class Sum>
constexpr bool add_overflows(A a, B b, Sum& sum) noexcept {
  const std::uint64_t x = magnitude_of(a);
  const std::uint64_t y = magnitude_of(b);
  const bool negative = x < y ? std::cmp_less(b, 0) : std::cmp_less(a, 0);
  if (std::cmp_less(a, 0) != std::cmp_less(b, 0)) {
    return store_overflows(negative, x < y ? y - x : x - y, sum);
  }
  return store_overflows(negative, x + y, sum) || x + y < x;
}

constexpr std::uint64_t fold_product(std::uint64_t a, std::uint64_t b) noexcept {
  constexpr std::uint64_t low = 0xFFFFFFFF;
  const std::uint64_t first = (a >> 32U) * (b & low) + ((a & low) * (b & low) >> 32U);
  const std::uint64_t second = (a & low) * (b >> 32U) + (first & low);
  return a * b ^ ((a >> 32U) * (b >> 32U) + (first >> 32U) + (second >> 32U));
}

constexpr std::uint64_t swap_bytes(std::uint64_t value) noexcept {
  std::uint64_t swapped = 0;
  for (int i = 0; i < 8; ++i, value >>= 8U) swapped = swapped << 8U | (value & 0xFFU);
  return swapped;
}

}  // namespace portable

#if defined(__GNUC__) && defined(__SIZEOF_INT128__) && !defined(ONNXMAP_PORTABLE)

/// Whether the true product does not fit. Where it does, `product` is given it.
template <class A, class B, class Product>
bool multiply_overflows(A a, B b, Product& product) noexcept {
  return __builtin_mul_overflow(a, b, &product);
}

template <class A, class B, class Sum>
bool add_overflows(A a, B b, Sum& sum) noexcept {
  return __builtin_add_overflow(a, b, &sum);
}

/// Both halves of the full product, folded together.
inline std::uint64_t fold_product(std::uint64_t a, std::uint64_t b) noexcept {
  __extension__ using Wide = unsigned __int128;
  const Wide product = static_cast<Wide>(a) * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

inline std::uint64_t swap_bytes(std::uint64_t value) noexcept { return __builtin_bswap64(value); }

#else

using portable::add_overflows;
using portable::fold_product;
using portable::multiply_overflows;
using portable::swap_bytes;

#endif

}  // namespace onnxmap::platform
