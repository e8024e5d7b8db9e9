#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "diff/place.hpp"
#include "onnxmap/diff.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/parameters.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"

namespace onnxmap::diffing {

/// Two tensors whose elements are still to be compared.
struct TensorPair {
  View before;
  View after;
  Place place;
  /// How many of the other differences come before theirs.
  std::size_t position;
  /// Of each side, where its type and shape would say too little.
  std::optional<std::pair<std::string, std::string>> wording{};
  /// What to read in place of a side that must be transposed or dequantized.
  std::shared_ptr<const Parameter> computed_before{};
  std::shared_ptr<const Parameter> computed_after{};
};

struct Findings {
  std::vector<Difference> differences;
  std::vector<TensorPair> tensors;
};

/// Compares two messages of one type, but for the elements of tensors that can be subtracted.
Result<Findings> compare_structure(const View& before, const View& after);

/// Compares the fields that store the tensors' data, for when it makes no sense as elements.
Result<std::vector<Difference>> compare_storage(const TensorPair& pair);

/// Pairs weights as `pair_parameters` does, and ignores all else. A sparse or
/// segmented tensor is put together in `assembled`, which must outlive the findings.
Result<Findings> match_weights(const Document& before, const Document& after,
                               const DiffOptions& options, std::vector<Document>& assembled);

}  // namespace onnxmap::diffing
