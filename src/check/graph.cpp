#include <algorithm>
#include <cstddef>
#include <string_view>

#include "check/rules.hpp"

namespace onnxmap::checking {

namespace {

using Visible = Scope::Visible;

bool check_named(Context& context, const View& message, std::string_view name,
                 std::string_view what) {
  if (!name.empty()) return true;
  context.report.error(FindingCode::missing_name, {message, "name"},
                       concat("the ", what, " has no name"));
  return false;
}

/// Defines an input or an initializer, which may hide a value of an outer graph.
Visible define_given(Context& context, Body& body, const View& message, std::string_view name) {
  const Visible before = body.scope.define(name);
  if (before == Visible::outside) {
    context.report.warning(FindingCode::shadowed_name, {message, "name"},
                           concat(quote(name), " hides a value of an enclosing graph"));
  }
  return before;
}

void check_value_type(Context& context, const ValueInfoView& value, GraphRole role) {
  check_type(context, value.type());
  if (role == GraphRole::main) check_interface_type(context, value);
}

void check_inputs(Context& context, Body& body, const GraphView& graph, GraphRole role) {
  for (const ValueInfoView input : graph.input()) {
    if (check_named(context, input, input.name(), "input") &&
        define_given(context, body, input, input.name()) == Visible::here) {
      context.report.repeated({input, "name"}, "input", input.name());
    }
    check_value_type(context, input, role);
  }
}

void check_initializers(Context& context, Body& body, const GraphView& graph) {
  NameTable names;
  const auto define = [&](const TensorView& tensor, bool must_be_input) {
    if (!check_named(context, tensor, tensor.name(), "initializer")) return;
    if (!names.is_new(tensor.name())) {
      context.report.repeated({tensor, "name"}, "initializer", tensor.name());
    }
    if (define_given(context, body, tensor, tensor.name()) != Visible::here && must_be_input) {
      context.report.error(
          FindingCode::initializer_not_input, {tensor, "name"},
          concat("initializer ", quote(tensor.name()), " must also be an input before IR 4"));
    }
  };
  for (const TensorView tensor : graph.initializer()) {
    define(tensor, context.ir_version <= 3);
    check_tensor(context, tensor);
  }
  for (const SparseTensorView sparse : graph.sparse_initializer()) {
    if (sparse.has_values()) define(sparse.values(), false);
    check_sparse_tensor(context, sparse);
  }
}

void check_outputs(Context& context, const Body& body, const GraphView& graph, GraphRole role) {
  NameTable names;
  for (const ValueInfoView output : graph.output()) {
    check_value_type(context, output, role);
    if (!check_named(context, output, output.name(), "output")) continue;
    if (!names.is_new(output.name())) {
      context.report.repeated({output, "name"}, "output", output.name(), Severity::warning);
    }
    // A training step runs joined to the main graph.
    const Visible found = body.scope.find(output.name());
    if (found == Visible::no || (found == Visible::outside && role != GraphRole::training)) {
      context.report.error(
          FindingCode::undefined_output, {output, "name"},
          concat("output ", quote(output.name()),
                 found == Visible::no
                     ? " is not defined in the graph"
                     : " belongs to an enclosing graph; pass it through an Identity"));
    }
  }
}

void check_operator(Context& context, const Body& body, const NodeView& node) {
  if (node.op_type().empty()) {
    context.report.error(FindingCode::missing_op_type, {node, "op_type"},
                         "the node has no operator");
  }
  if (node.input().empty() && node.output().empty()) {
    context.report.error(FindingCode::unconnected_node, {node},
                         "the node has no input and no output");
  }
  if (body.imports && !body.imports->find(node.domain())) {
    context.report.error(FindingCode::domain_not_imported, {node, "domain"},
                         concat("the ", body.function != nullptr ? "function" : "model",
                                " does not import domain ", quote(node.domain())));
  }
  if (body.function != nullptr) note_call(*body.function, node);
}

/// For a name that is not defined yet.
bool comes_later(Body& body, std::string_view name) {
  return std::ranges::any_of(body.open_nodes, [&](OpenNodes& open) {
    if (!open.outputs) {
      NameTable& outputs = open.outputs.emplace();
      for (const NodeView node : open.nodes) {
        for (const std::string_view output : node.output()) outputs.insert(output);
      }
    }
    return open.outputs->find(name).has_value();
  });
}

void check_node(Context& context, Body& body, const NodeView& node) {
  check_operator(context, body, node);
  check_engine_file(context, node);
  std::size_t index = 0;
  for (const std::string_view input : node.input()) {
    if (!input.empty() && body.scope.find(input) == Visible::no) {
      context.report.error(
          FindingCode::undefined_input, {node, "input", index},
          concat(quote(input),
                 comes_later(body, input)
                     ? " is read before the node that makes it; the nodes are out of order, or "
                       "form a cycle"
                     : " is not an input, an initializer or an earlier node's output"));
    }
    ++index;
  }

  NameTable names;
  const bool several = node.attribute_size() > 1;
  for (const AttributeView attribute : node.attribute()) {
    if (several && !names.is_new(attribute.name())) {
      context.report.repeated({attribute, "name"}, "attribute", attribute.name());
    }
    check_attribute(context, body, attribute);
  }

  index = 0;
  for (const std::string_view output : node.output()) {
    if (!output.empty() && body.scope.define(output) != Visible::no) {
      context.report.error(FindingCode::redefined_value, {node, "output", index},
                           concat(quote(output), " is already defined"));
    }
    ++index;
  }
}

}  // namespace

void check_nodes(Context& context, Body& body, const List<NodeView>& nodes) {
  NameTable names;
  body.open_nodes.push_back({nodes});
  for (const NodeView node : nodes) {
    if (!node.name().empty() && !names.is_new(node.name())) {
      context.report.repeated({node, "name"}, "node", node.name(), Severity::warning);
    }
    check_node(context, body, node);
  }
  body.open_nodes.pop_back();
}

void enter_graph(Context& context, Body& body, const GraphView& graph, GraphRole role) {
  body.scope.enter();
  check_named(context, graph, graph.name(), "graph");
  check_inputs(context, body, graph, role);
  check_initializers(context, body, graph);
  check_nodes(context, body, graph.node());
  check_outputs(context, body, graph, role);
  for (const ValueInfoView value : graph.value_info()) check_type(context, value.type());
}

}  // namespace onnxmap::checking
