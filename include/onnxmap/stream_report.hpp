#pragma once

#include <iosfwd>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/report.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/stream.hpp"

// The reports that one forward pass can give, from the target onnxmap::report. Each prints what it
// does for the plain file.
namespace onnxmap {

/// Its `file` is the last part of its name or path, less any `.gz`, `.zst`, `.xz` or `.bz2`.
struct ReportStream {
  StreamInput input;
  StreamOptions options{};
};

ONNXMAP_API Result<void> print_summary(const ReportStream& model, std::ostream& out,
                                       const ReportOptions& options = {});

ONNXMAP_API Result<void> print_nodes(const ReportStream& model, std::ostream& out,
                                     const ReportOptions& options = {});

/// Progress goes to the report's options, not the stream's, since it counts data files too.
ONNXMAP_API Result<void> print_tensors(const ReportStream& document, std::ostream& out,
                                       const TensorReportOptions& options = {});

}  // namespace onnxmap
