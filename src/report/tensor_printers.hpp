#pragma once

#include <span>

#include "onnxmap/report.hpp"
#include "report/output.hpp"
#include "report/tensor_row.hpp"

namespace onnxmap::report {

void print_tensor_rows(std::span<const TensorRow> rows, const TensorReportOptions& options,
                       Output& out);

}  // namespace onnxmap::report
