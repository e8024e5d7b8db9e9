#include <optional>

#include "base/try.hpp"
#include "onnxmap/check.hpp"
#include "onnxmap/checksums.hpp"
#include "onnxmap/escape.hpp"
#include "onnxmap/statistics.hpp"
#include "print/json.hpp"
#include "print/output.hpp"
#include "print/wording.hpp"
#include "report/reports.hpp"

namespace onnxmap::report {

using namespace printing;

namespace {

FindingCounts count_and_print(const Document& document, const FindingOptions& options,
                              const std::function<void(const Finding&)>& print) {
  FindingCounts counts;
  const auto handle = [&](const Finding& finding) {
    ++(finding.severity == Severity::error ? counts.errors : counts.warnings);
    print(finding);
  };
  for_each_finding(document, handle, options.check);
  if (options.checksums) {
    for (const Finding& finding : check_checksums(document)) handle(finding);
  }
  if (options.finite) {
    for (const Finding& finding : check_finite(document, options.progress)) handle(finding);
  }
  return counts;
}

FindingCounts print_findings_text(const Document& document, const FindingOptions& options,
                                  Output& out) {
  const std::string label = options.file ? escape(*options.file) + ": " : "";
  const FindingCounts counts = count_and_print(document, options, [&](const Finding& finding) {
    out.print("{}{}: {}{}{} [{}]\n", label, name_of(finding.severity), finding.field_path,
              finding.field_path.empty() ? "" : ": ", finding.message, name_of(finding.code));
  });
  out.print("{}{}, {}. Operators were not checked, and shapes were not inferred.\n", label,
            counted(counts.errors, "error"), counted(counts.warnings, "warning"));
  return counts;
}

FindingCounts print_findings_json(const Result<Document>& document, const FindingOptions& options,
                                  Output& out) {
  out.put('{');
  if (options.file) {
    out.write(R"("file": )");
    Json<CompactWriter>(out).value(*options.file);
    out.write(", ");
  }
  out.write(R"("findings": )");
  JsonRows rows(out);
  const auto add_row = [&](Severity severity, std::string_view code, const std::string& path,
                           const std::string& message) {
    rows.add([&](Json<CompactWriter>& json) {
      json.member("severity", name_of(severity));
      json.member("code", code);
      json.member("path", path);
      json.member("message", message);
    });
  };
  FindingCounts counts{.errors = 1};
  if (document) {
    counts = count_and_print(*document, options, [&](const Finding& finding) {
      add_row(finding.severity, name_of(finding.code), finding.field_path, finding.message);
    });
  } else {
    const Error& error = document.error();
    add_row(Severity::error, name_of(error.code()), error.field_path(), error.reason());
  }
  rows.close();
  out.print(R"(, "errors": {}, "warnings": {}, "not_checked": ["operators", "shape inference"]}})"
            "\n",
            counts.errors, counts.warnings);
  return counts;
}

}  // namespace

Result<FindingCounts> print_findings(const Result<Document>& document, std::ostream& out,
                                     const FindingOptions& options) {
  Output output(out);
  FindingCounts counts{.errors = 1};
  if (options.format == Format::json) {
    counts = print_findings_json(document, options, output);
  } else if (document) {
    counts = print_findings_text(*document, options, output);
  }
  // Damage is one of the findings.
  ONNXMAP_TRY(output.finish(std::nullopt));
  return counts;
}

}  // namespace onnxmap::report
