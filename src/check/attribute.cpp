#include "onnxmap/attribute.hpp"

#include <utility>

#include "check/rules.hpp"
#include "views/plain_values.hpp"
#include "views/subgraphs.hpp"

namespace onnxmap::checking {

namespace {

/// Whether it has any.
bool check_value_fields(Context& context, const AttributeView& attribute) {
  const AttributeType declared = attribute.has_type() ? attribute.type() : attribute.value_type();
  bool any = false;
  for (const auto& [present, type] : detail::value_fields_of(attribute)) {
    any = any || present;
    if (!present || type == declared) continue;
    context.report.error(FindingCode::bad_attribute_value, {attribute},
                         concat("attribute ", quote(attribute.name()), " is ", name_of(declared),
                                ", but holds a value of type ", name_of(type)));
  }
  return any;
}

void check_subgraph(Context& context, Body& body, const GraphView& graph) {
  const bool was_nested = std::exchange(body.nested, true);
  enter_graph(context, body, graph, GraphRole::subgraph);
  body.scope.leave();
  body.nested = was_nested;
}

}  // namespace

void check_attribute(Context& context, Body& body, const AttributeView& attribute) {
  if (attribute.name().empty()) {
    context.report.error(FindingCode::missing_name, {attribute, "name"},
                         "the attribute has no name");
  }
  if (!attribute.has_type() && context.ir_version >= 2) {
    context.report.error(FindingCode::missing_attribute_type, {attribute, "type"},
                         concat("attribute ", quote(attribute.name()), " has no known type"));
  }
  const bool has_value = check_value_fields(context, attribute);
  if (!attribute.ref_attr_name().empty()) {
    if (has_value) {
      context.report.add(
          body.nested ? Severity::error : Severity::warning, FindingCode::bad_attribute_reference,
          {attribute, "ref_attr_name"},
          concat("attribute ", quote(attribute.name()), " has both a value and a reference"));
    }
    check_reference(context, body, attribute);
  }

  if (attribute.has_t()) check_tensor(context, attribute.t());
  for (const TensorView tensor : attribute.tensors()) check_tensor(context, tensor);
  if (attribute.has_sparse_tensor()) check_sparse_tensor(context, attribute.sparse_tensor());
  for (const SparseTensorView sparse : attribute.sparse_tensors()) {
    check_sparse_tensor(context, sparse);
  }
  detail::for_each_subgraph(attribute,
                            [&](const GraphView& graph) { check_subgraph(context, body, graph); });
}

}  // namespace onnxmap::checking
