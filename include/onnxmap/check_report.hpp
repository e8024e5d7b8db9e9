#pragma once

#include <cstdint>
#include <iosfwd>

#include "onnxmap/check.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/report.hpp"
#include "onnxmap/result.hpp"

// What the command's `check` prints, from the target onnxmap::report.
namespace onnxmap {

struct CheckReportOptions {
  ReportFormat format = ReportFormat::text;
  CheckOptions check{};
  /// Adds the findings of `check_checksums`.
  bool verify_checksums = false;
};

struct FindingCounts {
  std::uint64_t errors = 0;
  std::uint64_t warnings = 0;
};

/// Every finding, however many, then their counts. Fails only if the stream does.
ONNXMAP_API Result<FindingCounts> print_findings(const Document& document, std::ostream& out,
                                                 const CheckReportOptions& options = {});

}  // namespace onnxmap
