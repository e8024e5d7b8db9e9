#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "onnxmap/all_tensors.hpp"
#include "onnxmap/statistics.hpp"
#include "print/wording.hpp"
#include "schema/element_types.hpp"
#include "statistics/measure.hpp"

namespace onnxmap {

namespace {

bool may_be_not_finite(DataType type) {
  const schema::ElementSpec* spec = schema::find_element_spec(type);
  return spec != nullptr && (spec->kind == schema::ElementKind::floating ||
                             spec->kind == schema::ElementKind::complex);
}

/// Such as `2 NaN and 1 infinity`.
std::string not_finite_text(const Statistics& found) {
  std::string text = found.nan != 0 ? printing::grouped(found.nan) + " NaN" : "";
  if (found.inf == 0) return text;
  return detail::concat(text, text.empty() ? "" : " and ", printing::grouped(found.inf),
                        found.inf == 1 ? " infinity" : " infinities");
}

}  // namespace

std::vector<Finding> check_finite(const Document& document, const Progress& progress) {
  std::vector<View> tensors;
  std::vector<std::string_view> names;
  for (const auto& [tensor, name] : AllTensors(document.view())) {
    if (!may_be_not_finite(tensor.data_type())) continue;
    tensors.push_back(tensor);
    names.push_back(name);
  }
  const std::vector<Result<Statistics>> measured =
      measuring::measure(tensors, {.progress = progress});
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    const Result<Statistics>& found = measured[i];
    if (!found) {
      findings.push_back({Severity::error, FindingCode::values_not_checked, tensors[i].field_path(),
                          found.error().reason()});
    } else if (found->nan != 0 || found->inf != 0) {
      findings.push_back(
          {Severity::error, FindingCode::not_finite, tensors[i].field_path(),
           detail::concat("tensor ", detail::quote(names[i]), " holds ", not_finite_text(*found))});
    }
  }
  return findings;
}

}  // namespace onnxmap
