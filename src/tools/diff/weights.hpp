#pragma once

#include <vector>

#include "diff/structure.hpp"
#include "onnxmap/diff.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::diffing {

/// Pairs tensors by the names that `extract` gives them, and ignores all else. A sparse or
/// segmented tensor is put together in `assembled`, which must outlive the findings.
Result<Findings> match_weights(const View& before, const View& after, const DiffOptions& options,
                               std::vector<Document>& assembled);

}  // namespace onnxmap::diffing
