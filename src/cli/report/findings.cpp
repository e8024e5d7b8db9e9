#include <optional>

#include "base/try.hpp"
#include "onnxmap/check.hpp"
#include "onnxmap/checksums.hpp"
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
  const FindingCounts counts = count_and_print(document, options, [&](const Finding& finding) {
    out.print("{}: {}{}{} [{}]\n", name_of(finding.severity), finding.field_path,
              finding.field_path.empty() ? "" : ": ", finding.message, name_of(finding.code));
  });
  out.print("{}, {}. Operators were not checked, and shapes were not inferred.\n",
            counted(counts.errors, "error"), counted(counts.warnings, "warning"));
  return counts;
}

FindingCounts print_findings_json(const Document& document, const FindingOptions& options,
                                  Output& out) {
  out.write(R"({"findings": )");
  JsonRows rows(out);
  const FindingCounts counts = count_and_print(document, options, [&](const Finding& finding) {
    rows.add([&](Json<CompactWriter>& json) {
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
                                     const FindingOptions& options) {
  Output output(out);
  const bool as_json = options.format == Format::json;
  const FindingCounts counts =
      (as_json ? print_findings_json : print_findings_text)(document, options, output);
  // Damage is one of the findings.
  ONNXMAP_TRY(output.finish(std::nullopt));
  return counts;
}

}  // namespace onnxmap::report
