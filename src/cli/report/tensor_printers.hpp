#pragma once

#include <span>

#include "print/output.hpp"
#include "report/reports.hpp"
#include "report/tensor_row.hpp"

namespace onnxmap::report {

/// Sorts the rows first, and finishes the output.
Result<void> print_tensor_rows(std::span<TensorRow> rows, const TensorOptions& options,
                               printing::Output& out);

}  // namespace onnxmap::report
