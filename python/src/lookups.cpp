#include <optional>
#include <string_view>
#include <vector>

#include "base/sizes.hpp"
#include "buffer.hpp"
#include "document.hpp"
#include "message.hpp"
#include "onnxmap/function.hpp"
#include "onnxmap/graph.hpp"
#include "onnxmap/model_view.hpp"
#include "onnxmap/node.hpp"
#include "onnxmap/segments.hpp"
#include "views/access.hpp"
#include "views/field_path.hpp"
#include "views/plain_values.hpp"

namespace onnxmap::python {

namespace {

template <class Found>
nb::object found_object(nb::handle document, const std::optional<Found>& found) {
  return found ? message_object(document, *found) : nb::none();
}

template <class Found>
nb::object found_object(nb::handle document, const std::vector<Found>& found) {
  nb::list all;
  for (const Found& view : found) all.append(message_object(document, view));
  return all;
}

template <class Owner, auto Find>
nb::object look_up(nb::handle message, nb::handle name) {
  const Held<Owner> held = hold_as<Owner>(message);
  return found_object(held.document, (held.view.*Find)(text_of(name)));
}

template <class Owner, auto Find>
nb::object look_at(nb::handle message) {
  const Held<Owner> held = hold_as<Owner>(message);
  return found_object(held.document, (held.view.*Find)());
}

nb::object find_segments(nb::handle message, nb::handle name) {
  const auto graph = hold_as<GraphView>(message);
  return found_object(graph.document, take(Segments::of(graph.view, text_of(name))).chunks());
}

void assemble(nb::handle message, nb::handle name, nb::handle out) {
  const auto graph = hold_as<GraphView>(message);
  const Segments segments = take(Segments::of(graph.view, text_of(name)));
  const Pinned pinned(out, Pinned::Access::write);
  take(without_gil([&] { return segments.assemble(pinned.bytes()); }));
}

nb::list assemble_strings(nb::handle message, nb::handle name) {
  const auto graph = hold_as<GraphView>(message);
  return take(detail::unless_changed(graph.view, [&] {
    const Segments segments = take(Segments::of(graph.view, text_of(name)));
    // This holds each count against its list, before their sum is allocated.
    for (const TensorView& chunk : segments.chunks()) take(chunk.strings());
    std::vector<std::string_view> strings(detail::held_size(segments.element_count()));
    take(segments.assemble(strings));
    nb::list all;
    for (const std::string_view text : strings) all.append(text_object(text));
    return Result<nb::list>(all);
  }));
}

nb::object message_at(nb::handle root, nb::handle path) {
  const Held<> held = hold(root);
  return message_object(held.document, take(detail::message_at(held.view, text_of(path))));
}

nb::tuple field_steps(nb::handle message) {
  const Held<> held = hold(message);
  const View attribute = detail::attribute_behind(held.view);
  nb::list steps;
  for (const auto& [step, reached] : detail::path_to(attribute.exists() ? attribute : held.view)) {
    steps.append(text_object(step.field->name));
    if (step.field->is_list()) steps.append(step.index);
  }
  return nb::tuple(steps);
}

nb::object topological_order(nb::handle message) {
  const auto graph = hold_as<GraphView>(message);
  return found_object(graph.document, take(graph.view.topological_order()));
}

nb::object find_type(nb::handle message, nb::handle name) {
  const auto graph = hold_as<GraphView>(message);
  const std::optional<TypeView> type = graph.view.find_type(text_of(name));
  if (!type || detail::is_part_of(*type, opened(graph.document).document)) {
    return found_object(graph.document, type);
  }
  // An initializer's has no place in this document, from which it could be unpickled.
  const Bytes content = type->serialized().front();
  const nb::module_ package = nb::module_::import_("onnxmap");
  return package.attr("open_as")(package.attr("TypeProto"),
                                 nb::bytes(content.data(), content.size()));
}

}  // namespace

void bind_lookups(nb::module_& module) {
  module.def("find_initializer", look_up<GraphView, &GraphView::find_initializer>);
  module.def("find_sparse_initializer", look_up<GraphView, &GraphView::find_sparse_initializer>);
  module.def("find_producer", look_up<GraphView, &GraphView::find_producer>);
  module.def("find_consumers", look_up<GraphView, &GraphView::find_consumers>);
  module.def("find_attribute", look_up<NodeView, &NodeView::find_attribute>);
  module.def("find_model_opset", look_up<ModelView, &ModelView::find_opset>);
  module.def("find_function_opset", look_up<FunctionView, &FunctionView::find_opset>);
  module.def("find_constant_value", look_at<NodeView, &NodeView::find_constant_value>);
  module.def("required_inputs", look_at<GraphView, &GraphView::required_inputs>);
  module.def("subgraphs", look_at<NodeView, &NodeView::subgraphs>);
  module.def("topological_order", topological_order);
  module.def("find_type", find_type);
  module.def("find_segments", find_segments);
  module.def("assemble", assemble);
  module.def("assemble_strings", assemble_strings);
  module.def("message_at", message_at);
  module.def("field_steps", field_steps);
}

}  // namespace onnxmap::python
