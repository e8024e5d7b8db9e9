#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/extent.hpp"
#include "onnxmap/detail/schema.hpp"
#include "onnxmap/detail/wire.hpp"

// From slots to the C++ types that accessors return.
namespace onnxmap::detail {

template <class T>
concept Scalar =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string_view>;

template <class T>
inline constexpr WireType wire_type_for = std::is_same_v<T, float>    ? WireType::fixed32
                                          : std::is_same_v<T, double> ? WireType::fixed64
                                          : std::is_class_v<T>        ? WireType::delimited
                                                                      : WireType::varint;

/// Fetches ahead, if lists of `T` can be long enough for that to pay.
template <class T>
ONNXMAP_INLINE inline void prefetch_in_list_of([[maybe_unused]] Slot element) noexcept {
  if constexpr (requires { T::static_type; }) {
    constexpr MessageType type = T::static_type;
    if constexpr (type == MessageType::node || type == MessageType::tensor ||
                  type == MessageType::value_info) {
      prefetch_beyond(element, type == MessageType::tensor);
    }
  } else if constexpr (!Scalar<T>) {
    prefetch_beyond(element, false);
  }
}

/// Whether `T` is what a field of this type gives.
template <class T>
constexpr bool gives(FieldType type) noexcept {
  switch (type) {
    case FieldType::int32:
    case FieldType::enumeration: return std::is_same_v<T, std::int32_t> || std::is_enum_v<T>;
    case FieldType::int64: return std::is_same_v<T, std::int64_t>;
    case FieldType::uint64: return std::is_same_v<T, std::uint64_t>;
    case FieldType::float32: return std::is_same_v<T, float>;
    case FieldType::float64: return std::is_same_v<T, double>;
    case FieldType::string:
    case FieldType::bytes: return std::is_same_v<T, std::string_view>;
    case FieldType::message: return !Scalar<T>;
  }
  return false;
}

template <Scalar T>
T decode(Slot slot) noexcept {
  if constexpr (std::is_same_v<T, std::string_view>) {
    // Code that was written for `std::string` looks at the first character of an empty one.
    return {slot.size != 0 ? reinterpret_cast<const char*>(slot.data) : "",
            static_cast<std::size_t>(slot.size)};
  } else if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(slot.size));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(slot.size);
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(static_cast<std::int32_t>(slot.size));
  } else {
    return static_cast<T>(slot.size);
  }
}

/// Names a field by its position, with the facts that inline code needs of it.
struct FieldRef {
  constexpr FieldRef() noexcept = default;
  constexpr FieldRef(MessageType owner, std::size_t position) noexcept
      : index(static_cast<std::uint8_t>(position)) {
    const FieldSpec& field = spec_of(owner).fields[position];
    child = field.value.message;
    short_tag = field.short_tag();
  }

  std::uint16_t short_tag = 0x100;
  std::uint8_t index = 0;
  MessageType child{};
};

/// `T(message)`, for hot loops: compilers will not force an inherited constructor inline.
template <class T>
ONNXMAP_HOT inline T make_view(const Extent& message) noexcept {
  T view;
  if constexpr (requires { T::static_type; }) {
    view.open(message);
  } else {
    view = T(message);
  }
  return view;
}

/// The value of a singular field, from its slot.
template <class T>
ONNXMAP_HOT inline T singular_value(const Extent& parent, FieldRef field, Slot slot) noexcept {
  if constexpr (Scalar<T>) {
    return decode<T>(slot);
  } else {
    return make_view<T>((slot.size & irregular) != 0
                            ? merge_child(parent.spill(), field.index, slot)
                            : parent.child(field.child, slot));
  }
}

}  // namespace onnxmap::detail
