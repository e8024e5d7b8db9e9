#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "onnxmap/statistics.hpp"
#include "open/input.hpp"
#include "platform/guarded_mapping.hpp"
#include "print/wording.hpp"
#include "schema/element_types.hpp"
#include "statistics/measure.hpp"
#include "views/access.hpp"
#include "weights/weights.hpp"

namespace onnxmap {

namespace {

bool may_be_not_finite(DataType type) {
  const schema::ElementSpec* spec = schema::find_element_spec(type);
  return spec != nullptr && (spec->kind == schema::ElementKind::floating ||
                             spec->kind == schema::ElementKind::complex);
}

/// A tensor or an attribute, and what a finding calls it.
struct Suspect {
  View holder;
  std::string_view kind;
  std::string_view name;
};

Result<Statistics> count_not_finite(const AttributeView& attribute) {
  Statistics found;
  const auto count = [&](float number) {
    if (!std::isfinite(number)) ++(std::isnan(number) ? found.nan : found.inf);
  };
  count(attribute.f());
  for (const float number : attribute.floats()) count(number);
  return found;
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
  const platform::CheckedRead reading;
  std::vector<Suspect> suspects;
  std::vector<View> tensors;
  for (detail::WeightWalk walk(document.view(), detail::OperatorLists::take); walk.next_holder();) {
    const MessageView& found = walk.message();
    if (const auto tensor = found.as<TensorView>()) {
      if (!may_be_not_finite(tensor->data_type())) continue;
      suspects.push_back({found, "tensor", walk.name()});
      tensors.push_back(found);
    } else if (const auto attribute = found.as<AttributeView>()) {
      suspects.push_back(walk.is_at_a_constant() ? Suspect{found, "tensor", walk.name()}
                                                 : Suspect{found, "attribute", attribute->name()});
    }
  }
  const std::vector<Result<Statistics>> measured =
      measuring::measure(tensors, {.progress = progress});
  auto next = measured.begin();
  std::vector<Finding> findings;
  for (const auto& [holder, kind, name] : suspects) {
    const std::optional<AttributeView> attribute = holder.as<AttributeView>();
    const Result<Statistics> found = attribute ? count_not_finite(*attribute) : *next++;
    if (!found) {
      findings.push_back({Severity::error, FindingCode::values_not_checked, holder.field_path(),
                          found.error().reason()});
    } else if (found->nan != 0 || found->inf != 0) {
      findings.push_back(
          {Severity::error, FindingCode::not_finite, holder.field_path(),
           detail::concat(kind, " ", detail::quote(name), " holds ", not_finite_text(*found))});
    }
  }
  if (const detail::Source& source = detail::Access::source(document);
      detail::input_of(source).region().has_changed()) {
    return {
        {Severity::error, FindingCode::values_not_checked, {}, source.changed_error().reason()}};
  }
  return findings;
}

}  // namespace onnxmap
