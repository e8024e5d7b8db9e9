#pragma once

#include <memory>

#include "onnxmap/report.hpp"
#include "report/node_listing.hpp"
#include "report/output.hpp"

namespace onnxmap::report {

std::unique_ptr<NodePrinter> make_node_printer(ReportFormat format, Output& out);

}  // namespace onnxmap::report
