#include "cut/validity.hpp"

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "onnxmap/check.hpp"
#include "views/field_path.hpp"

namespace onnxmap::cutting {

namespace {

struct Objections {
  /// The inputs and outputs whose types are not whole.
  std::set<std::string_view> untyped;
  /// The first of each other kind.
  std::map<FindingCode, std::string> others;
};

Objections objections_to(const Model& model) {
  Objections found;
  const auto note = [&](const Finding& finding) {
    if (finding.severity != Severity::error) return;
    if (finding.code != FindingCode::incomplete_type) {
      found.others.try_emplace(finding.code, finding.message);
      return;
    }
    std::string_view text = finding.field_path;
    const detail::FieldPath path = detail::follow_path(model.view(), text);
    const View end = path.size() > 1 ? path[1].second : View();  // As in `graph.input[0]`.
    found.untyped.insert(end.as<ValueInfoView>().value_or(ValueInfoView()).name());
  };
  for_each_finding(model, note, {.data_files = false});
  return found;
}

}  // namespace

Result<void> require_still_valid(const Model& part, const Model& whole, const CutOptions& wanted) {
  Objections now = objections_to(part);
  // A type that is given lacks a shape only where the caller wrote that it has any rank.
  std::erase_if(now.untyped,
                [&](std::string_view name) { return wanted.types.contains(std::string(name)); });
  if (now.untyped.empty() && now.others.empty()) return {};

  const Objections before = objections_to(whole);
  std::erase_if(now.untyped, [&](std::string_view name) { return before.untyped.contains(name); });
  if (!now.untyped.empty()) {
    return Error(
        ErrorCode::bad_graph,
        detail::concat("the model does not state the type of ", detail::quote_some(now.untyped),
                       " with its rank, which inputs and outputs need; give it "
                       "(--value-type 'NAME=FLOAT[batch, ?, 384]'), or infer the model's "
                       "shapes first"));
  }
  for (const auto& [code, message] : now.others) {
    if (before.others.contains(code)) continue;
    return Error(ErrorCode::bad_graph,
                 detail::concat("the part would not be a valid model (", message,
                                "); choose other inputs, outputs or types"));
  }
  return {};
}

}  // namespace onnxmap::cutting
