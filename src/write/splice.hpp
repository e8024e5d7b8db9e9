#pragma once

#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"
#include "write/edits.hpp"
#include "write/plan.hpp"

namespace onnxmap::write {

/// A message of a sound document, with the edits in it applied. The plan borrows from `edits`.
Result<Plan> splice(const Edits& edits, const View& message);

}  // namespace onnxmap::write
