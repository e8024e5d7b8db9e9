#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <variant>

#include "onnxmap/list.hpp"
#include "onnxmap/onnxmap.h"
#include "onnxmap/view.hpp"
#include "views/access.hpp"

// C's values carry C++ ones in their reserved words.
namespace onnxmap::c {

template <class T, std::size_t Words>
void store(std::uint64_t (&words)[Words], const T& value) noexcept {
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= sizeof words);
  std::memcpy(words, static_cast<const void*>(&value), sizeof(T));
}

template <class T>
T load(const std::uint64_t* words) noexcept {
  T value;
  std::memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

/// Where a list has got to.
using Position =
    std::variant<List<View>::iterator, List<std::string_view>::iterator,
                 List<std::int32_t>::iterator, List<std::int64_t>::iterator,
                 List<std::uint64_t>::iterator, List<float>::iterator, List<double>::iterator>;

inline std::string_view from_c(onnxmap_string text) noexcept { return {text.data, text.size}; }

inline View from_c(const onnxmap_view& view) noexcept { return load<View>(view.reserved); }

/// An empty view if it is of another type.
template <class Typed>
Typed from_c_as(const onnxmap_view& view) noexcept {
  return from_c(view).as<Typed>().value_or(Typed());
}

/// For the library's own names, which are literals, and its paths, which are whole strings.
inline const char* terminated(std::string_view name) noexcept {
  return name.empty() ? "" : name.data();
}

inline onnxmap_string to_c(std::string_view text) noexcept {
  return {text.empty() ? "" : text.data(), text.size()};
}

inline onnxmap_view to_c(const View& view) noexcept {
  onnxmap_view out{
      static_cast<std::int32_t>(view.message_type()), view.exists(), view.offset(), {}};
  store(out.reserved, view);
  return out;
}

template <class Integer>
  requires std::is_integral_v<Integer>
std::int64_t to_c(Integer value) noexcept {
  return static_cast<std::int64_t>(value);
}

inline double to_c(double value) noexcept { return value; }

/// This goes behind the public `List` for two things: messages come as bare views, which spares
/// locating their fields twice, and the count is not remembered, which spares an allocation.
template <class T>
onnxmap_list to_c(const List<T>& list) noexcept {
  using Element = std::conditional_t<std::is_base_of_v<View, T>, View, T>;
  const auto [parent, field, slot] = detail::Access::site(list);
  onnxmap_list out{slot.size, {}};
  if (out.size == 0) return out;
  if ((slot.size & detail::irregular) != 0) {
    out.size = detail::count_elements(parent, field, slot, detail::Reuse::unlikely);
  }
  store(out.reserved, Position(List<Element>(parent, {parent.type, field}, slot).begin()));
  return out;
}

}  // namespace onnxmap::c
