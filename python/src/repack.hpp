#pragma once

#include "message.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/repack.hpp"

namespace onnxmap::python {

/// A copy of the model, and the document that may own its bytes.
Held<Model> hold_model(nb::handle message);

/// `RepackOptions`, with the Python objects that they refer to.
struct WritingOptions {
  RepackOptions options;
  nb::object progress;
  nb::object weights_document;
};

}  // namespace onnxmap::python
