#include <cstdint>

#include "c/values.hpp"
#include "onnxmap/graph.hpp"
#include "onnxmap/onnxmap.h"

namespace onnxmap::c {

extern "C" {

ONNXMAP_C_API onnxmap_node onnxmap_as_node(onnxmap_view view) {
  const auto node = from_c_as<NodeView>(view);
  return {.name = to_c(node.name()),
          .op_type = to_c(node.op_type()),
          .domain = to_c(node.domain()),
          .overload = to_c(node.overload()),
          .input = to_c(node.input()),
          .output = to_c(node.output()),
          .attribute = to_c(node.attribute()),
          .reserved = {}};
}

ONNXMAP_C_API onnxmap_attribute onnxmap_as_attribute(onnxmap_view view) {
  const auto attribute = from_c_as<AttributeView>(view);
  const AttributeType type = attribute.value_type();
  onnxmap_attribute out{.name = to_c(attribute.name()),
                        .ref_attr_name = to_c(attribute.ref_attr_name()),
                        .type = static_cast<std::int32_t>(type),
                        .f = attribute.f(),
                        .i = attribute.i(),
                        .s = to_c(attribute.s()),
                        .view = {},
                        .list = {},
                        .reserved = {}};
  switch (type) {
    using enum AttributeType;
    case tensor: out.view = to_c(attribute.t()); break;
    case graph: out.view = to_c(attribute.g()); break;
    case sparse_tensor: out.view = to_c(attribute.sparse_tensor()); break;
    case type_proto: out.view = to_c(attribute.tp()); break;
    case floats: out.list = to_c(attribute.floats()); break;
    case ints: out.list = to_c(attribute.ints()); break;
    case strings: out.list = to_c(attribute.strings()); break;
    case tensors: out.list = to_c(attribute.tensors()); break;
    case graphs: out.list = to_c(attribute.graphs()); break;
    case sparse_tensors: out.list = to_c(attribute.sparse_tensors()); break;
    case type_protos: out.list = to_c(attribute.type_protos()); break;
    case undefined:
    case float32:
    case int64:
    case string: break;
  }
  return out;
}

ONNXMAP_C_API onnxmap_view onnxmap_find_attribute(onnxmap_view node, const char* name) {
  if (name == nullptr) return {};
  return to_c(from_c_as<NodeView>(node).find_attribute(name).value_or(AttributeView()));
}

ONNXMAP_C_API onnxmap_view onnxmap_find_initializer(onnxmap_view graph, onnxmap_string name) {
  return to_c(from_c_as<GraphView>(graph).find_initializer(from_c(name)).value_or(TensorView()));
}

}  // extern "C"

}  // namespace onnxmap::c
