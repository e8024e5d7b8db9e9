// Written by scripts/make_proto_classes.py. Do not edit.
// clang-format off
#include "onnxmap/dropin/onnxmap_classes.h"
