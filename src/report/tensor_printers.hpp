#pragma once

#include <span>

#include "onnxmap/report.hpp"
#include "report/output.hpp"
#include "report/tensor_row.hpp"

namespace onnxmap::report {

/// Puts the rows in file order first.
void print_tensor_rows(std::span<TensorRow> rows, const TensorReportOptions& options, Output& out);

}  // namespace onnxmap::report
