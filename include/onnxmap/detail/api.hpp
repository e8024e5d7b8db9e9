#pragma once

// The part of the platform layer that public headers need: every compiler extension that they use.

/// Marks what a shared build exports. Everything else is hidden. A DLL exports no variable, so its
/// users need no mark, and compile as those of a static library do.
#if defined(ONNXMAP_BUILDING_DLL) && defined(__GNUC__)
#define ONNXMAP_API [[gnu::dllexport]]
#elif defined(ONNXMAP_BUILDING_DLL)
#define ONNXMAP_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define ONNXMAP_API [[gnu::visibility("default")]]
#else
#define ONNXMAP_API
#endif

/// Gives each shared library its own copy of an inline variable, so that it can still be unloaded.
#if defined(__GNUC__) && !defined(_WIN32)
#define ONNXMAP_LOCAL [[gnu::visibility("hidden")]]
#else
#define ONNXMAP_LOCAL
#endif

/// For the steps of straight-line readers. Without the optimizer, forcing them inline would only
/// give each its own stack space, and deep recursion would overflow.
#if defined(__OPTIMIZE__) && !defined(ONNXMAP_PORTABLE)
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

#if defined(__GNUC__) && !defined(ONNXMAP_PORTABLE)
#define ONNXMAP_NOINLINE [[gnu::noinline]]
/// Starts fetching the cache line at any address, even a wild one.
#define ONNXMAP_PREFETCH(address) __builtin_prefetch(address)
#else
#define ONNXMAP_NOINLINE
#define ONNXMAP_PREFETCH(address) static_cast<void>(address)
#endif

/// Clang 16 crashes on a `consteval` constructor that a template calls.
#if defined(__clang__) && __clang_major__ < 17
#define ONNXMAP_CONSTEVAL constexpr
#else
#define ONNXMAP_CONSTEVAL consteval
#endif

/// Around a variable that is set before `main`, which some hosts ask to be warned of.
#if defined(__clang__)
#define ONNXMAP_BEGIN_STARTUP_CODE \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wglobal-constructors\"")
#define ONNXMAP_END_STARTUP_CODE _Pragma("clang diagnostic pop")
#else
#define ONNXMAP_BEGIN_STARTUP_CODE
#define ONNXMAP_END_STARTUP_CODE
#endif
