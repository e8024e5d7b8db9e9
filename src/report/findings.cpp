#include <optional>

#include "onnxmap/check.hpp"
#include "onnxmap/check_report.hpp"
#include "onnxmap/checksums.hpp"
#include "report/json.hpp"
#include "report/output.hpp"
#include "report/wording.hpp"

namespace onnxmap {

namespace {

FindingCounts count_and_print(const Document& document, const CheckReportOptions& options,
                              const std::function<void(const Finding&)>& print) {
  FindingCounts counts;
  const auto handle = [&](const Finding& finding) {
    ++(finding.severity == Severity::error ? counts.errors : counts.warnings);
    print(finding);
  };
  for_each_finding(document, handle, options.check);
  if (options.verify_checksums) {
    for (const Finding& finding : check_checksums(document)) handle(finding);
  }
  return counts;
}

FindingCounts print_findings_text(const Document& document, const CheckReportOptions& options,
                                  report::Output& out) {
  const FindingCounts counts = count_and_print(document, options, [&](const Finding& finding) {
    out.print("{}: {}{}{} [{}]\n", name_of(finding.severity), finding.field_path,
              finding.field_path.empty() ? "" : ": ", finding.message, name_of(finding.code));
  });
  out.print("{}, {}. Operators were not checked, and shapes were not inferred.\n",
            report::counted(counts.errors, "error"), report::counted(counts.warnings, "warning"));
  return counts;
}

FindingCounts print_findings_json(const Document& document, const CheckReportOptions& options,
                                  report::Output& out) {
  out.write(R"({"findings": )");
  report::JsonRows rows(out);
  const FindingCounts counts = count_and_print(document, options, [&](const Finding& finding) {
    rows.add([&](report::Json<report::CompactWriter>& json) {
      json.member("severity", name_of(finding.severity));
      json.member("code", name_of(finding.code));
      json.member("path", finding.field_path);
      json.member("message", finding.message);
    });
  });
  rows.close();
  out.print(R"(, "errors": {}, "warnings": {}, "not_checked": ["operators", "shape inference"]}})"
            "\n",
            counts.errors, counts.warnings);
  return counts;
}

}  // namespace

Result<FindingCounts> print_findings(const Document& document, std::ostream& out,
                                     const CheckReportOptions& options) {
  report::Output output(out);
  const bool as_json = options.format == ReportFormat::json;
  const FindingCounts counts =
      (as_json ? print_findings_json : print_findings_text)(document, options, output);
  // Damage is one of the findings.
  if (const Result<void> written = output.finish(std::nullopt); !written) return written.error();
  return counts;
}

}  // namespace onnxmap
