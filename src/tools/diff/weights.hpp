#pragma once

#include <vector>

#include "diff/structure.hpp"
#include "onnxmap/diff.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::diffing {

/// Pairs tensors as `pair_weights` does, and ignores all else. A sparse or
/// segmented tensor is put together in `assembled`, which must outlive the findings.
Result<Findings> match_weights(const Document& before, const Document& after,
                               const DiffOptions& options, std::vector<Document>& assembled);

}  // namespace onnxmap::diffing
