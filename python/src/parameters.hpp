#pragma once

#include <memory>

#include "onnxmap/parameters.hpp"
#include "support.hpp"

namespace onnxmap::python {

struct FoundParameter {
  int traverse(visitproc visit, void* arg) const noexcept {
    Py_VISIT(document.ptr());
    return 0;
  }

  nb::object document;
  std::shared_ptr<const Parameter> parameter;
};

}  // namespace onnxmap::python
