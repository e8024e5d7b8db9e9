#pragma once

// A header that is missing stops a compiler at once, where `#error` would let hundreds more follow.
#if __cplusplus < 202002L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 202002L)
#include "onnxmap needs C++20, so compile with -std=c++20. Its C header and its drop-in do not"
#endif
