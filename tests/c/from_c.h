#ifndef ONNXMAP_TESTS_FROM_C_H
#define ONNXMAP_TESTS_FROM_C_H

#include "onnxmap/onnxmap.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Reads a graph as a loader would, and adds up every integer attribute and weight byte. */
int64_t sum_from_c(onnxmap_view graph);

#ifdef __cplusplus
}
#endif

#endif
