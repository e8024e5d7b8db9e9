#include <cstddef>
#include <cstdint>

#include "base/try.hpp"
#include "c/arguments.hpp"
#include "c/failure.hpp"
#include "onnxmap/onnxmap.h"
#include "onnxmap/slice.hpp"

namespace onnxmap::c {

namespace {

template <class Call>
onnxmap_status with_slice(const onnxmap_slice& given, onnxmap_error** error, Call call) noexcept {
  return guarded(error, [&]() -> Result<void> {
    ONNXMAP_TRY_SET(const Slice slice, slice_from(given.tensor, given.ranges, given.range_count));
    return call(slice);
  });
}

}  // namespace

extern "C" {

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

}  // extern "C"

}  // namespace onnxmap::c
