#include "platform/glob.hpp"

#if defined(_WIN32) || defined(ONNXMAP_PORTABLE)

#include "platform/portable/glob.hpp"

bool onnxmap::platform::fits_glob(const char* text, const char* glob) noexcept {
  return portable::fits_glob(text, glob);
}

#else

#include <fnmatch.h>

bool onnxmap::platform::fits_glob(const char* text, const char* glob) noexcept {
  return ::fnmatch(glob, text, 0) == 0;
}

#endif
