#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "diff/values.hpp"
#include "onnxmap/escape.hpp"
#include "print/json.hpp"
#include "print/output.hpp"
#include "print/wording.hpp"
#include "report/reports.hpp"
#include "report/table.hpp"

namespace onnxmap::report {

using namespace printing;

namespace {

/// A count, such as the gap between two integers, keeps all its digits.
std::string gap_text(double gap) {
  const bool is_whole = gap < 0x1p53 && std::trunc(gap) == gap;
  return is_whole ? fmt::format("{:.0f}", gap) : fmt::format("{:g}", gap);
}

std::string cosine_text(const ValueDifference& values) {
  return values.cosine_similarity ? fmt::format("{:.9f}", *values.cosine_similarity) : "-";
}

void print_value_difference(const ValueDifference& values, Output& out) {
  out.print(", {} of {} differ", grouped(values.differing), counted(values.elements, "element"));
  if (values.nan_mismatches != values.differing) {
    out.print(", by at most {}", gap_text(values.max_abs_difference));
  }
  if (values.nan_mismatches != 0) {
    out.print(", {} NaN on one side alone", grouped(values.nan_mismatches));
  }
  out.print("; relative error {:.3g}, cosine {}", values.relative_error, cosine_text(values));
}

void print_difference_line(const Difference& difference, Output& out) {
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

void print_worst_tensors(std::span<const Difference> differences, Output& out) {
  constexpr std::size_t most_listed = 10;
  std::vector<std::pair<ValueDifference, const Difference*>> tensors;
  for (const Difference& each : differences) {
    if (each.values) tensors.emplace_back(*each.values, &each);
  }
  if (tensors.empty()) return;
  std::ranges::stable_sort(tensors, diffing::is_worse,
                           [](const auto& tensor) { return tensor.first; });
  out.print("\nValues differ in {}. The worst{}:\n", counted(tensors.size(), "tensor"),
            tensors.size() > most_listed ? fmt::format(" {}", most_listed) : " first");
  tensors.resize(std::min(tensors.size(), most_listed));
  TableRows rows{{"REL ERROR", "COSINE", "MAX ABS", "NAN", "NAME"}};
  for (const auto& [values, difference] : tensors) {
    rows.push_back({fmt::format("{:.3g}", values.relative_error), cosine_text(values),
                    fmt::format("{:.3g}", values.max_abs_difference),
                    grouped(values.nan_mismatches),
                    shown(difference->name.empty() ? difference->path : difference->name)});
  }
  print_table(out, ">>>><", rows, 1);
}

void print_differences_json(std::span<const Difference> differences, Output& out) {
  const auto unless_empty = [](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional<std::string_view>(text);
  };
  JsonRows rows(out);
  for (const Difference& difference : differences) {
    rows.add([&](Json<CompactWriter>& json) {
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
      json.member("relative_error", difference.values->relative_error);
      json.member("cosine_similarity", difference.values->cosine_similarity);
    });
  }
  rows.close();
}

}  // namespace

Result<void> print_differences(std::span<const Difference> differences, std::ostream& out,
                               Format format) {
  Output output(out);
  if (format == Format::json) {
    print_differences_json(differences, output);
  } else {
    for (const Difference& difference : differences) print_difference_line(difference, output);
    print_worst_tensors(differences, output);
  }
  return output.finish({});
}

}  // namespace onnxmap::report
