#pragma once

#include "onnxmap/repack.hpp"
#include "support.hpp"

namespace onnxmap::python {

/// `RepackOptions`, with the Python objects that they refer to.
struct WritingOptions {
  RepackOptions options;
  nb::object progress;
  nb::object weights_document;
};

}  // namespace onnxmap::python
