#pragma once

#include "onnxmap/repack.hpp"
#include "support.hpp"
#include "write/plan.hpp"

namespace onnxmap::python {

/// `RepackOptions`, with the Python objects that they refer to.
struct WritingOptions {
  RepackOptions options;
  nb::object progress;
  nb::object weights_document;
};

/// `pieces` is called each time, and yields buffers. It must outlive the result.
write::Producer producer_from(nb::handle pieces);

}  // namespace onnxmap::python
