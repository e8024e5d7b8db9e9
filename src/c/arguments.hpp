#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/text.hpp"
#include "base/try.hpp"
#include "c/failure.hpp"
#include "c/values.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/slice.hpp"
#include "onnxmap/tensor.hpp"

struct onnxmap_model {
  onnxmap::Document document;
};

// What a C caller passes, checked.
namespace onnxmap::c {

inline Error unknown_option() {
  return {ErrorCode::unsupported, "the options ask for what this release does not have"};
}

/// The caller's options, which may be of a later release, as this one lays them out.
template <class Options>
Result<Options> sized_options(const Options* given) {
  // A later member could land in padding, which older programs leave unset.
  static_assert(std::has_unique_object_representations_v<Options>);
  Options options{};
  if (given == nullptr) return options;
  if (given->size < sizeof options) {
    return Error(ErrorCode::invalid_argument, "set the options' size to their sizeof");
  }
  const Bytes all(reinterpret_cast<const std::byte*>(given), given->size);
  std::memcpy(&options, given, sizeof options);
  if (!detail::is_all_zeros(all.subspan(sizeof options))) return unknown_option();
  return options;
}

template <class Struct>
Result<void> require_no_reserved(const Struct& given) {
  if (detail::is_all_zeros(std::as_bytes(std::span(given.reserved)))) return {};
  return Error(ErrorCode::unsupported,
               "a struct's reserved words must be zero, or it asks for what this release lacks");
}

template <class T>
Result<std::span<T>> array_from(T* first, std::size_t count) {
  if (first == nullptr && count != 0) return missing_argument();
  return std::span(first, count);
}

inline Result<std::span<std::byte>> buffer_from(void* data, std::size_t size) {
  return array_from(static_cast<std::byte*>(data), size);
}

/// `what` names the type, as in `a graph`.
template <class Typed>
Result<Typed> view_from(const onnxmap_view& view, std::string_view what) {
  const auto typed = from_c_as<Typed>(view);
  if (typed.exists()) return typed;
  return Error(ErrorCode::invalid_argument, detail::concat("the view is absent, or not ", what));
}

inline Result<TensorView> tensor_from(const onnxmap_view& view) {
  return view_from<TensorView>(view, "a tensor");
}

inline Result<std::vector<TensorView>> tensors_from(const onnxmap_view* views, std::size_t count) {
  ONNXMAP_TRY_SET(const auto given, array_from(views, count));
  std::vector<TensorView> tensors;
  tensors.reserve(count);
  for (const onnxmap_view& view : given) {
    ONNXMAP_TRY_SET(tensors.emplace_back(), tensor_from(view));
  }
  return tensors;
}

inline Result<Slice> slice_from(const onnxmap_view& tensor, const onnxmap_axis_range* ranges,
                                std::size_t count) {
  ONNXMAP_TRY_SET(const TensorView whole, tensor_from(tensor));
  ONNXMAP_TRY_SET(const auto given, array_from(ranges, count));
  std::vector<AxisRange> box;
  box.reserve(count);
  for (const auto& [axis, begin, end] : given) box.push_back({axis, begin, end});
  return Slice::of(whole, box);
}

inline Result<void> deliver(const Result<std::uint64_t>& number, std::uint64_t* out) {
  if (out == nullptr) return missing_argument();
  *out = number.value_or(0);
  if (!number) return number.error();
  return {};
}

}  // namespace onnxmap::c
