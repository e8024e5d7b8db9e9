#pragma once

#include <cstdint>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"
#include "views/access.hpp"

// An accessor aborts if a read fails. So a call that can give an error reads here first.
namespace onnxmap::detail {

inline bool is_read_by_ranges(const View& view) noexcept {
  return view.exists() && Access::extent(view).source->holds_only_structure();
}

/// How many bytes of the field with that number were left in the source. Reads nothing.
ONNXMAP_API std::uint64_t left_out_size(const View& view, std::uint32_t number) noexcept;
/// Of all the pieces of `serialized()`. Reads nothing.
ONNXMAP_API std::uint64_t serialized_size(const View& view) noexcept;

/// Once this succeeds, the field's accessors read nothing more, and lack nothing.
ONNXMAP_API Result<void> fetch_field(const View& view, std::uint32_t number);
/// The same for all its own fields.
ONNXMAP_API Result<void> fetch_fields(const View& view);
/// The same for `serialized()`.
ONNXMAP_API Result<void> fetch_serialized(const View& view);

}  // namespace onnxmap::detail
