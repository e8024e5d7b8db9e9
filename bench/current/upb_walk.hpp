#pragma once

#include <onnx/onnx-ml.upb.h>

#include <cstddef>
#include <span>
#include <string_view>

#include "peers/accessor_walk.hpp"

// Reads every field through upb's generated accessors. As in the protozero loop, training and
// multi-device messages are left out, and so is all else that no workload has.
namespace onnxmap::bench::upb_arena {

using accessors::value;
using accessors::values;

template <class Message, class Element>
std::span<Element> list(Element* (*elements)(const Message*, std::size_t*), const Message* owner) {
  std::size_t size = 0;
  Element* const first = elements(owner, &size);
  return {first, size};
}

inline Digest text(unsigned field, upb_StringView view) {
  return value(field, std::string_view(view.data, view.size));
}

inline Digest texts(unsigned field, std::span<const upb_StringView> views) {
  Digest sum = 0;
  for (const upb_StringView view : views) sum += text(field, view);
  return sum;
}

inline Digest entries(unsigned field, std::span<const onnx_StringStringEntryProto* const> all) {
  Digest sum = 0;
  for (const auto* each : all) {
    sum += 1 + text(1, onnx_StringStringEntryProto_key(each)) +
           text(2, onnx_StringStringEntryProto_value(each));
  }
  return term(field, sum);
}

inline Digest tensor(const onnx_TensorProto* t) {
  return 1 + values(1, list(onnx_TensorProto_dims, t)) + value(2, onnx_TensorProto_data_type(t)) +
         values(4, list(onnx_TensorProto_float_data, t)) +
         values(5, list(onnx_TensorProto_int32_data, t)) +
         texts(6, list(onnx_TensorProto_string_data, t)) +
         values(7, list(onnx_TensorProto_int64_data, t)) + text(8, onnx_TensorProto_name(t)) +
         text(9, onnx_TensorProto_raw_data(t)) + values(10, list(onnx_TensorProto_double_data, t)) +
         values(11, list(onnx_TensorProto_uint64_data, t)) +
         text(12, onnx_TensorProto_doc_string(t)) +
         entries(13, list(onnx_TensorProto_external_data, t)) +
         value(14, onnx_TensorProto_data_location(t)) +
         entries(16, list(onnx_TensorProto_metadata_props, t));
}

inline Digest tensor_type(const onnx_TypeProto_Tensor* t) {
  Digest sum = 1 + value(1, onnx_TypeProto_Tensor_elem_type(t));
  const onnx_TensorShapeProto* shape = onnx_TypeProto_Tensor_shape(t);
  if (shape == nullptr) return sum;
  for (const auto* dim : list(onnx_TensorShapeProto_dim, shape)) {
    sum += 1 + value(1, onnx_TensorShapeProto_Dimension_dim_value(dim)) +
           text(2, onnx_TensorShapeProto_Dimension_dim_param(dim)) +
           text(3, onnx_TensorShapeProto_Dimension_denotation(dim));
  }
  return sum + 1;
}

inline Digest type(const onnx_TypeProto* t) {
  const Digest sum = 1 + text(6, onnx_TypeProto_denotation(t));
  if (const auto* shaped = onnx_TypeProto_tensor_type(t)) return sum + tensor_type(shaped);
  const auto* sequence = onnx_TypeProto_sequence_type(t);
  if (sequence == nullptr) return sum;
  const auto* element = onnx_TypeProto_Sequence_elem_type(sequence);
  return sum + 1 + (element != nullptr ? type(element) : 0);
}

inline Digest value_infos(std::span<const onnx_ValueInfoProto* const> all) {
  Digest sum = 0;
  for (const auto* v : all) {
    sum += 1 + text(1, onnx_ValueInfoProto_name(v)) + text(3, onnx_ValueInfoProto_doc_string(v)) +
           entries(4, list(onnx_ValueInfoProto_metadata_props, v));
    if (const auto* stated = onnx_ValueInfoProto_type(v)) sum += type(stated);
  }
  return sum;
}

inline Digest graph(const onnx_GraphProto* g);

inline Digest attribute(const onnx_AttributeProto* a) {
  Digest sum =
      1 + text(1, onnx_AttributeProto_name(a)) + value(2, onnx_AttributeProto_f(a)) +
      value(3, onnx_AttributeProto_i(a)) + text(4, onnx_AttributeProto_s(a)) +
      values(7, list(onnx_AttributeProto_floats, a)) +
      values(8, list(onnx_AttributeProto_ints, a)) +
      texts(9, list(onnx_AttributeProto_strings, a)) + text(13, onnx_AttributeProto_doc_string(a)) +
      value(20, onnx_AttributeProto_type(a)) + text(21, onnx_AttributeProto_ref_attr_name(a));
  if (const auto* held = onnx_AttributeProto_t(a)) sum += tensor(held);
  if (const auto* held = onnx_AttributeProto_g(a)) sum += graph(held);
  if (const auto* held = onnx_AttributeProto_tp(a)) sum += type(held);
  for (const auto* each : list(onnx_AttributeProto_tensors, a)) sum += tensor(each);
  for (const auto* each : list(onnx_AttributeProto_graphs, a)) sum += graph(each);
  return sum;
}

inline Digest graph(const onnx_GraphProto* g) {
  Digest sum = 1 + text(2, onnx_GraphProto_name(g)) + text(10, onnx_GraphProto_doc_string(g));
  for (const auto* n : list(onnx_GraphProto_node, g)) {
    sum += 1 + texts(1, list(onnx_NodeProto_input, n)) + texts(2, list(onnx_NodeProto_output, n)) +
           text(3, onnx_NodeProto_name(n)) + text(4, onnx_NodeProto_op_type(n)) +
           text(6, onnx_NodeProto_doc_string(n)) + text(7, onnx_NodeProto_domain(n)) +
           text(8, onnx_NodeProto_overload(n)) + entries(9, list(onnx_NodeProto_metadata_props, n));
    for (const auto* each : list(onnx_NodeProto_attribute, n)) sum += attribute(each);
  }
  for (const auto* each : list(onnx_GraphProto_initializer, g)) sum += tensor(each);
  return sum + value_infos(list(onnx_GraphProto_input, g)) +
         value_infos(list(onnx_GraphProto_output, g)) +
         value_infos(list(onnx_GraphProto_value_info, g)) +
         entries(16, list(onnx_GraphProto_metadata_props, g));
}

inline Digest model(const onnx_ModelProto* m) {
  Digest opsets = 0;
  for (const auto* each : list(onnx_ModelProto_opset_import, m)) {
    opsets += 1 + text(1, onnx_OperatorSetIdProto_domain(each)) +
              value(2, onnx_OperatorSetIdProto_version(each));
  }
  return 1 + value(1, onnx_ModelProto_ir_version(m)) + text(2, onnx_ModelProto_producer_name(m)) +
         text(3, onnx_ModelProto_producer_version(m)) + text(4, onnx_ModelProto_domain(m)) +
         value(5, onnx_ModelProto_model_version(m)) + text(6, onnx_ModelProto_doc_string(m)) +
         graph(onnx_ModelProto_graph(m)) + term(8, opsets) +
         entries(14, list(onnx_ModelProto_metadata_props, m));
}

}  // namespace onnxmap::bench::upb_arena
