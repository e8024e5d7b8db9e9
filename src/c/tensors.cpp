#include <cstddef>
#include <cstdint>
#include <span>

#include "base/try.hpp"
#include "c/arguments.hpp"
#include "c/failure.hpp"
#include "c/values.hpp"
#include "onnxmap/all_tensors.hpp"
#include "onnxmap/onnxmap.h"
#include "onnxmap/slice.hpp"
#include "onnxmap/sparse_tensor.hpp"
#include "onnxmap/tensor.hpp"
#include "tensor/shape.hpp"

namespace onnxmap::c {

namespace {

template <class Call>
onnxmap_status with_tensor(const onnxmap_view& view, onnxmap_error** error, Call call) noexcept {
  return guarded(error, [&]() -> Result<void> {
    ONNXMAP_TRY_SET(const TensorView tensor, tensor_from(view));
    return call(tensor);
  });
}

template <class T, class... Others>
Result<void> convert_to_one_of(const TensorView& tensor, DataType type, void* out,
                               std::size_t count) {
  if (type == data_type_of<T>) {
    if (count > PTRDIFF_MAX / sizeof(T)) {
      return Error(ErrorCode::invalid_argument, "no buffer has that many elements");
    }
    return tensor.convert(std::span(static_cast<T*>(out), count));
  }
  if constexpr (sizeof...(Others) != 0) {
    return convert_to_one_of<Others...>(tensor, type, out, count);
  } else {
    return detail::tensor_error(
        tensor, ErrorCode::invalid_argument,
        "the target must be one of C's number types, not " + detail::type_text(type));
  }
}

template <class Call>
onnxmap_status with_slice(const onnxmap_slice& given, onnxmap_error** error, Call call) noexcept {
  return guarded(error, [&]() -> Result<void> {
    ONNXMAP_TRY_SET(const Slice slice, slice_from(given.tensor, given.ranges, given.range_count));
    return call(slice);
  });
}

}  // namespace

extern "C" {

ONNXMAP_C_API onnxmap_tensor onnxmap_as_tensor(onnxmap_view view) {
  const auto tensor = from_c_as<TensorView>(view);
  return {.name = to_c(tensor.name()),
          .data_type = static_cast<std::int32_t>(tensor.data_type()),
          .storage = static_cast<std::int32_t>(tensor.storage()),
          .dims = to_c(tensor.dims()),
          .reserved = {}};
}

ONNXMAP_C_API onnxmap_status onnxmap_all_tensors(onnxmap_view root, onnxmap_tensor_visitor visitor,
                                                 void* context, onnxmap_error** error) {
  return guarded(error, [&]() -> Result<void> {
    if (visitor == nullptr) return missing_argument();
    for (const FoundTensor& found : AllTensors(from_c(root))) {
      if (!visitor(context, to_c(found.tensor), to_c(found.name))) break;
    }
    return {};
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_tensor_element_count(onnxmap_view tensor, std::uint64_t* count,
                                                          onnxmap_error** error) {
  return with_tensor(tensor, error,
                     [&](const TensorView& view) { return deliver(view.element_count(), count); });
}

ONNXMAP_C_API onnxmap_status onnxmap_tensor_byte_size(onnxmap_view tensor, std::uint64_t* size,
                                                      onnxmap_error** error) {
  return with_tensor(tensor, error,
                     [&](const TensorView& view) { return deliver(view.byte_size(), size); });
}

ONNXMAP_C_API onnxmap_status onnxmap_tensor_bytes(onnxmap_view tensor, const void** data,
                                                  std::size_t* size, onnxmap_error** error) {
  return with_tensor(tensor, error, [&](const TensorView& view) -> Result<void> {
    if (data == nullptr || size == nullptr) return missing_argument();
    ONNXMAP_TRY_SET(const Bytes bytes, view.bytes());
    *data = bytes.empty() ? static_cast<const void*>("") : bytes.data();
    *size = bytes.size();
    return {};
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_tensor_file_range(onnxmap_view tensor,
                                                       onnxmap_file_range* range,
                                                       onnxmap_error** error) {
  return with_tensor(tensor, error, [&](const TensorView& view) -> Result<void> {
    if (range == nullptr) return missing_argument();
    ONNXMAP_TRY_SET(const FileRange found, view.file_range());
    *range = {terminated(found.path), found.offset, found.length, {}};
    return {};
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_tensor_copy_bytes(onnxmap_view tensor, void* out,
                                                       std::size_t size, onnxmap_error** error) {
  return with_tensor(tensor, error, [&](const TensorView& view) -> Result<void> {
    ONNXMAP_TRY_SET(const std::span<std::byte> buffer, buffer_from(out, size));
    return view.copy_bytes(buffer);
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_tensor_convert(onnxmap_view tensor, std::int32_t data_type,
                                                    void* out, std::size_t count,
                                                    onnxmap_error** error) {
  return with_tensor(tensor, error, [&](const TensorView& view) -> Result<void> {
    if (out == nullptr && count != 0) return missing_argument();
    return convert_to_one_of<float, double, std::int8_t, std::int16_t, std::int32_t, std::int64_t,
                             std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(
        view, static_cast<DataType>(data_type), out, count);
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_tensor_prefetch(onnxmap_view tensor, onnxmap_error** error) {
  return with_tensor(tensor, error, [](const TensorView& view) { return view.prefetch(); });
}

ONNXMAP_C_API onnxmap_status onnxmap_tensor_release(onnxmap_view tensor, onnxmap_error** error) {
  return with_tensor(tensor, error, [](const TensorView& view) { return view.release(); });
}

ONNXMAP_C_API onnxmap_status onnxmap_slice_byte_size(onnxmap_slice slice, std::uint64_t* size,
                                                     onnxmap_error** error) {
  return with_slice(slice, error, [&](const Slice& box) { return deliver(box.byte_size(), size); });
}

ONNXMAP_C_API onnxmap_status onnxmap_slice_copy_bytes(onnxmap_slice slice, void* out,
                                                      std::size_t size, onnxmap_error** error) {
  return with_slice(slice, error, [&](const Slice& box) -> Result<void> {
    ONNXMAP_TRY_SET(const auto buffer, buffer_from(out, size));
    return box.copy_bytes(buffer);
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_slice_runs(onnxmap_slice slice, onnxmap_run_visitor visitor,
                                                void* context, onnxmap_error** error) {
  return with_slice(slice, error, [&](const Slice& box) -> Result<void> {
    if (visitor == nullptr) return missing_argument();
    ONNXMAP_TRY_SET(const ByteRuns runs, box.runs());
    for (const auto [offset, bytes] : runs) {
      if (!visitor(context, offset, bytes.data(), bytes.size())) break;
    }
    return {};
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_slice_prefetch(onnxmap_slice slice, onnxmap_error** error) {
  return with_slice(slice, error, [](const Slice& box) { return box.prefetch(); });
}

ONNXMAP_C_API onnxmap_status onnxmap_slice_release(onnxmap_slice slice, onnxmap_error** error) {
  return with_slice(slice, error, [](const Slice& box) { return box.release(); });
}

ONNXMAP_C_API onnxmap_status onnxmap_sparse_dense_byte_size(onnxmap_view sparse,
                                                            std::uint64_t* size,
                                                            onnxmap_error** error) {
  return guarded(error, [&]() -> Result<void> {
    ONNXMAP_TRY_SET(const auto view, view_from<SparseTensorView>(sparse, "a sparse tensor"));
    return deliver(view.dense_byte_size(), size);
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_sparse_densify(onnxmap_view sparse, void* out,
                                                    std::size_t size, onnxmap_error** error) {
  return guarded(error, [&]() -> Result<void> {
    ONNXMAP_TRY_SET(const auto view, view_from<SparseTensorView>(sparse, "a sparse tensor"));
    ONNXMAP_TRY_SET(const std::span<std::byte> buffer, buffer_from(out, size));
    return view.densify(buffer);
  });
}

}  // extern "C"

}  // namespace onnxmap::c
