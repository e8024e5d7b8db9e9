#include <optional>
#include <span>
#include <string>

#include "onnxmap/diff.hpp"
#include "onnxmap/escape.hpp"
#include "report/json.hpp"
#include "report/output.hpp"
#include "report/wording.hpp"

namespace onnxmap {

namespace {

void print_value_difference(const ValueDifference& values, report::Output& out) {
  out.print(", {} of {} differ", report::grouped(values.differing),
            report::counted(values.elements, "element"));
  if (values.nan_mismatches != values.differing) {
    out.print(", by at most {:g}", values.max_abs_difference);
  }
  if (values.nan_mismatches != 0) {
    out.print(", {} NaN on one side alone", report::grouped(values.nan_mismatches));
  }
}

void print_difference_line(const Difference& difference, report::Output& out) {
  const Change change = difference.change;
  const char mark = change == Change::added ? '+' : change == Change::removed ? '-' : '~';
  out.print("{} {}: {}", mark, difference.path.empty() ? "." : escape(difference.path),
            escape(change == Change::added ? difference.after : difference.before));
  if (mark == '~' && !(difference.values && difference.before == difference.after)) {
    out.print(" => {}", escape(difference.after));
  }
  if (difference.values) print_value_difference(*difference.values, out);
  out.put('\n');
}

void print_differences_json(std::span<const Difference> differences, report::Output& out) {
  const auto unless_empty = [](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional<std::string_view>(text);
  };
  report::JsonRows rows(out);
  for (const Difference& difference : differences) {
    rows.add([&](report::Json<report::CompactWriter>& json) {
      json.member("change", name_of(difference.change));
      json.member("path", difference.path);
      json.member("name", unless_empty(difference.name));
      json.member("before", unless_empty(difference.before));
      json.member("after", unless_empty(difference.after));
      if (!difference.values) return;
      json.member("elements", difference.values->elements);
      json.member("differing", difference.values->differing);
      json.member("nan_mismatches", difference.values->nan_mismatches);
      json.member("max_abs_difference", difference.values->max_abs_difference);
    });
  }
  rows.close();
}

}  // namespace

std::string_view name_of(Change change) noexcept {
  switch (change) {
    case Change::added: return "added";
    case Change::removed: return "removed";
    case Change::changed: return "changed";
    case Change::reordered: return "reordered";
  }
  return {};
}

Result<void> print_differences(std::span<const Difference> differences, std::ostream& out,
                               const ReportOptions& options) {
  report::Output output(out);
  if (options.format == ReportFormat::json) {
    print_differences_json(differences, output);
  } else {
    for (const Difference& difference : differences) print_difference_line(difference, output);
  }
  return output.finish({});
}

}  // namespace onnxmap
