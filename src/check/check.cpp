#include "onnxmap/check.hpp"

#include <array>
#include <cstddef>

#include "base/sizes.hpp"
#include "check/rules.hpp"
#include "open/input.hpp"
#include "views/access.hpp"

namespace onnxmap {

namespace {

void check_root(checking::Context& context, const View& root) {
  checking::Body body;
  if (const auto model = root.as<ModelView>()) return check_model(context, *model);
  if (const auto function = root.as<FunctionView>()) return check_function(context, *function);
  if (const auto graph = root.as<GraphView>()) {
    return enter_graph(context, body, *graph, checking::GraphRole::main);
  }
  check_values(context, root);
}

}  // namespace

void for_each_finding(const Document& document, const std::function<void(const Finding&)>& handle,
                      const CheckOptions& options) {
  checking::Context context{checking::Reporter(handle), options};
  const platform::CheckedRead reading;
  const detail::Source& source = detail::Access::source(document);
  const detail::OpenInput& input = detail::input_of(document);
  const auto report = [&](const Error& failure) {
    if (source.damage() && failure.code() != ErrorCode::changed) {
      return context.report.damage(failure);
    }
    context.report.fail(failure);
  };
  if (input.region().has_changed()) return report(source.changed_error());
  if (input.options().verify == Verify::lazy) {
    // Damage reads as absence, which would pass for many other faults.
    if (const Result<void> sound = document.verify(); !sound) return report(sound.error());
  }
  if (document.size() > detail::largest_protobuf) {
    context.report.warning(FindingCode::too_large, {document.view()},
                           "the file has 2 GiB or more, which protobuf's own readers refuse; "
                           "move its weights out with 'onnxmap repack --external'");
  }
  check_root(context, document.view());
  check_text(context, document.view());
  const std::optional<Error> damage = document.damage();
  if (damage && (!context.report.saw_damage() || input.region().has_changed())) report(*damage);
}

std::vector<Finding> check(const Document& document, const CheckOptions& options) {
  std::vector<Finding> findings;
  std::array<std::size_t, 2> counts{};
  const auto count_of = [&](Severity severity) -> std::size_t& {
    return counts[static_cast<std::size_t>(severity)];
  };
  const auto keep = [&](const Finding& finding) {
    if (++count_of(finding.severity) <= options.max_findings) findings.push_back(finding);
  };
  for_each_finding(document, keep, options);

  for (const Severity severity : {Severity::error, Severity::warning}) {
    if (count_of(severity) <= options.max_findings) continue;
    findings.push_back({severity,
                        FindingCode::more_findings,
                        {},
                        detail::concat(name_of(severity), "s that are not listed: ",
                                       count_of(severity) - options.max_findings)});
  }
  return findings;
}

}  // namespace onnxmap
