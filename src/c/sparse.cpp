#include <cstddef>
#include <cstdint>
#include <span>

#include "base/try.hpp"
#include "c/arguments.hpp"
#include "c/failure.hpp"
#include "onnxmap/onnxmap.h"
#include "onnxmap/sparse_tensor.hpp"

namespace onnxmap::c {

namespace {

Result<SparseTensorView> sparse_from(const onnxmap_view& view) {
  const auto sparse = from_c_as<SparseTensorView>(view);
  if (sparse.exists()) return sparse;
  return Error(ErrorCode::invalid_argument, "the view is absent, or not a sparse tensor");
}

}  // namespace

extern "C" {

ONNXMAP_C_API onnxmap_status onnxmap_sparse_dense_byte_size(onnxmap_view sparse,
                                                            std::uint64_t* size,
                                                            onnxmap_error** error) {
  return guarded(error, [&]() -> Result<void> {
    ONNXMAP_TRY_SET(const SparseTensorView view, sparse_from(sparse));
    return deliver(view.dense_byte_size(), size);
  });
}

ONNXMAP_C_API onnxmap_status onnxmap_sparse_densify(onnxmap_view sparse, void* out,
                                                    std::size_t size, onnxmap_error** error) {
  return guarded(error, [&]() -> Result<void> {
    ONNXMAP_TRY_SET(const SparseTensorView view, sparse_from(sparse));
    ONNXMAP_TRY_SET(const std::span<std::byte> buffer, buffer_from(out, size));
    return view.densify(buffer);
  });
}

}  // extern "C"

}  // namespace onnxmap::c
