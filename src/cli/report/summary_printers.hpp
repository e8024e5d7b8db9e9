#pragma once

#include "overview/summary.hpp"
#include "print/output.hpp"

namespace onnxmap::report {

/// Long lists are cut short.
void print_summary_text(const overview::Summary& summary, printing::Output& out);
void print_summary_json(const overview::Summary& summary, printing::Output& out);

}  // namespace onnxmap::report
