#pragma once

// Extensions that only the library's own sources use. Those of public headers are in
// `onnxmap/detail/api.hpp`.

#if defined(__GNUC__) && !defined(ONNXMAP_PORTABLE)
/// A function that runs only on failure.
#define ONNXMAP_COLD [[gnu::cold]]
/// A function whose callees all go inline.
#define ONNXMAP_FLATTEN [[gnu::flatten]]
#else
#define ONNXMAP_COLD
#define ONNXMAP_FLATTEN
#endif

/// Around another project's header that adds to a null pointer.
#if defined(__clang__)
// clang-format off
#define ONNXMAP_BEGIN_NULL_ARITHMETIC \
  _Pragma("clang attribute push(__attribute__((no_sanitize(\"pointer-overflow\"))), apply_to = function)")
// clang-format on
#define ONNXMAP_END_NULL_ARITHMETIC _Pragma("clang attribute pop")
#else
#define ONNXMAP_BEGIN_NULL_ARITHMETIC
#define ONNXMAP_END_NULL_ARITHMETIC
#endif
