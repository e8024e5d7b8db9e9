// Written by scripts/make_proto_classes.py. Do not edit.
// clang-format off
#if !defined(__GNUC__)
#include "This file needs libprotobuf. Move it to a target that does not link to onnxmap-dropin"
#elif defined(ONNXMAP_USES_DROPIN)
#include "This file needs libprotobuf. Define ONNXMAP_USE_LIBPROTOBUF for it, and keep ONNX code in other files"
#endif
#pragma GCC system_header
#ifndef ONNXMAP_USE_LIBPROTOBUF
#define ONNXMAP_USE_LIBPROTOBUF
#endif
#include_next <google/protobuf/port_def.inc>
