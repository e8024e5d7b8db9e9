#pragma once

#include <sys/types.h>

// Which calls beyond POSIX there are. With ONNXMAP_PORTABLE, none is used.
#if defined(__linux__) && !defined(ONNXMAP_PORTABLE)
#define ONNXMAP_LINUX
#elif defined(__APPLE__) && !defined(ONNXMAP_PORTABLE)
#define ONNXMAP_APPLE
#endif

static_assert(sizeof(off_t) == 8, "define _FILE_OFFSET_BITS as 64");
