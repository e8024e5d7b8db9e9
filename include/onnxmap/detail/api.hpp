#pragma once

/// Marks what a shared build exports. Everything else is hidden.
#if defined(__GNUC__)
#define ONNXMAP_API [[gnu::visibility("default")]]
#else
#define ONNXMAP_API
#endif
