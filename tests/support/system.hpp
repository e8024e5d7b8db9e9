#pragma once

#include <fcntl.h>
#include <gtest/gtest.h>

#include <filesystem>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

// What differs between the systems that tests run on.
namespace onnxmap::test {

#ifdef _WIN32
inline constexpr bool on_windows = true;
#else
inline constexpr bool on_windows = false;
#endif

#ifdef __EMSCRIPTEN__
inline constexpr bool on_wasm = true;
#else
inline constexpr bool on_wasm = false;
#endif

#ifdef __linux__
inline constexpr bool on_linux = true;
#else
inline constexpr bool on_linux = false;
#endif

#ifdef ONNXMAP_PORTABLE
inline constexpr bool has_leases = false;
#else
inline constexpr bool has_leases = on_linux;
#endif

inline bool has_pages_of_4_kib() {
#ifdef _WIN32
  return true;
#else
  return ::sysconf(_SC_PAGESIZE) == 4096;
#endif
}

inline int open_descriptor(const std::filesystem::path& path) {
#ifdef _WIN32
  return ::_wopen(path.c_str(), _O_RDONLY | _O_BINARY);
#else
  return ::open(path.c_str(), O_RDONLY);
#endif
}

}  // namespace onnxmap::test

#define SKIP_IF(condition, reason) \
  if (condition) GTEST_SKIP() << (reason)
#define NEEDS_LINKS() SKIP_IF(on_windows, "making a symbolic link takes a privilege on Windows")
#define NEEDS_THREADS() SKIP_IF(on_wasm, "this WebAssembly build has no threads")
#define NEEDS_MAPPINGS() SKIP_IF(on_wasm, "WebAssembly has no mappings")
#define NEEDS_64_BITS() SKIP_IF(sizeof(void*) < 8, "it does not fit a 32-bit address space")
