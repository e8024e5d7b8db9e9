#include "cut/stale_types.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "base/try.hpp"
#include "onnxmap/document.hpp"
#include "print/wording.hpp"
#include "views/subgraphs.hpp"

namespace onnxmap::cutting {

namespace {

/// Fixing what the model left open outdates nothing.
Stale outdated_by(const TypeView& given, const TypeView& stated) {
  if (stated.value_case() == TypeView::ValueCase::not_set) return Stale::nothing;
  if (given.has_sequence_type() && stated.has_sequence_type()) {
    return outdated_by(given.sequence_type().elem_type(), stated.sequence_type().elem_type());
  }
  if (given.has_optional_type() && stated.has_optional_type()) {
    return outdated_by(given.optional_type().elem_type(), stated.optional_type().elem_type());
  }
  if (!given.has_tensor_type() || !stated.has_tensor_type()) {
    const bool is_same = printing::type_text(given) == printing::type_text(stated);
    return is_same ? Stale::nothing : Stale::everything;
  }
  const auto now = given.tensor_type();
  const auto before = stated.tensor_type();
  if (before.elem_type() != DataType::undefined && before.elem_type() != now.elem_type()) {
    return Stale::everything;
  }
  if (!before.has_shape()) return Stale::nothing;
  if (!now.has_shape()) return Stale::sizes;
  if (now.shape().dim_size() != before.shape().dim_size()) return Stale::everything;
  const auto keeps_its_size = [](const DimensionView& is, const DimensionView& was) {
    return !was.has_dim_value() || (is.has_dim_value() && is.dim_value() == was.dim_value());
  };
  const bool is_alike = std::ranges::equal(now.shape().dim(), before.shape().dim(), keeps_its_size);
  return is_alike ? Stale::nothing : Stale::sizes;
}

}  // namespace

Result<StaleTypes> find_stale_types(const GraphView& graph, const Part& part,
                                    const std::map<std::string_view, std::string>& given) {
  std::vector<std::pair<std::string_view, Stale>> pending;
  for (const std::string_view input : part.inputs) {
    const auto type = given.find(input);
    if (type == given.end()) continue;
    ONNXMAP_TRY_SET(
        const Document parsed,
        Document::open(Memory{std::as_bytes(std::span(type->second))}, MessageType::type));
    const Stale stale = outdated_by(parsed.view().as<TypeView>().value_or(TypeView()),
                                    graph.find_type(input).value_or(TypeView()));
    if (stale != Stale::nothing) pending.emplace_back(input, stale);
  }
  StaleTypes found;
  if (pending.empty()) return found;

  std::multimap<std::string_view, NodeView> readers;
  for (const NodeView node : graph.node()) {
    if (!part.nodes.contains(node)) continue;
    detail::for_each_name_read(node, [&](std::string_view name) { readers.emplace(name, node); });
  }
  const std::set<std::string_view> inputs(part.inputs.begin(), part.inputs.end());
  while (!pending.empty()) {
    const auto [name, stale] = pending.back();
    pending.pop_back();
    found.values[name] = std::max(found.of(name), stale);
    for (auto [each, end] = readers.equal_range(name); each != end; ++each) {
      Stale& known = found.nodes[each->second];
      if (known >= stale) continue;
      known = stale;
      for (const std::string_view output : each->second.output()) {
        if (!output.empty() && !inputs.contains(output)) pending.emplace_back(output, stale);
      }
    }
  }
  return found;
}

}  // namespace onnxmap::cutting
