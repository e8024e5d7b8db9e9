// Written by scripts/make_proto_classes.py. Do not edit.
// clang-format off
#if defined(ONNXMAP_USE_LIBPROTOBUF) && defined(__GNUC__)
#pragma GCC system_header
#include_next <google/protobuf/io/zero_copy_stream.h>
#else
#include "onnxmap/proto/detail/google_names.hpp"
#endif
