#pragma once

#include <memory>

#include "print/output.hpp"
#include "report/node_listing.hpp"
#include "report/reports.hpp"

namespace onnxmap::report {

std::unique_ptr<NodePrinter> make_node_printer(const NodeOptions& options, printing::Output& out);

}  // namespace onnxmap::report
