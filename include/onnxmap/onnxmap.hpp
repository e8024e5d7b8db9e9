#pragma once

// All that a loader needs. Checking, rewriting, streams and the tools have headers of their own.

// IWYU pragma: begin_exports
#include "onnxmap/escape.hpp"
#include "onnxmap/guard.hpp"
#include "onnxmap/load.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/operator_set.hpp"
#include "onnxmap/reflection.hpp"
#include "onnxmap/segments.hpp"
#include "onnxmap/slice.hpp"
#include "onnxmap/version.hpp"
#include "onnxmap/weight_stream.hpp"
// IWYU pragma: end_exports
