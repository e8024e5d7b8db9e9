#pragma once

/// Marks what a shared build exports. Everything else is hidden.
#if defined(__GNUC__)
#define ONNXMAP_API [[gnu::visibility("default")]]
#else
#define ONNXMAP_API
#endif

/// For the steps of straight-line readers. Without the optimizer, forcing them inline would only
/// give each its own stack space, and deep recursion would overflow.
#if defined(__OPTIMIZE__)
#define ONNXMAP_INLINE [[gnu::always_inline]]
#else
#define ONNXMAP_INLINE
#endif

/// Forces the walk over lists and views into the caller's loop, which is what makes it fast. Code
/// that would rather be half the size, and compile twice as fast, defines ONNXMAP_SMALL_CODE.
#if defined(__OPTIMIZE_SIZE__) || defined(ONNXMAP_SMALL_CODE)
#define ONNXMAP_HOT
#else
#define ONNXMAP_HOT ONNXMAP_INLINE
#endif
