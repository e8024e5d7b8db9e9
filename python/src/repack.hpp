#pragma once

#include "onnxmap/repack.hpp"
#include "support.hpp"
#include "write/draft.hpp"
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

/// Takes a draft's structure, its weights by location, and its source, which must outlive the
/// result. Each weight is a tensor, or what `producer_from` takes.
write::EditedDraft edited_draft(const nb::tuple& draft);

}  // namespace onnxmap::python
