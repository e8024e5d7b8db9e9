#pragma once

#include "peers/digest.hpp"

// Reads every field through named accessors. The same code walks libprotobuf's classes and
// onnxmap's views. Each message adds one, so that empty ones count.
namespace onnxmap::bench::accessors {

/// The term for a whole list of numbers or strings.
[[gnu::always_inline]] inline Digest values(unsigned field, const auto& list) {
  Digest sum = 0;
  for (const auto& value : list) sum += digest(value);
  return term(field, sum);
}

[[gnu::always_inline]] inline Digest value(unsigned field, const auto& one) {
  return term(field, digest(one));
}

[[gnu::always_inline]] inline Digest entries(unsigned field, const auto& list) {
  Digest sum = 0;
  for (const auto& each : list) sum += 1 + value(1, each.key()) + value(2, each.value());
  return term(field, sum);
}

Digest opsets(unsigned field, const auto& list) {
  Digest sum = 0;
  for (const auto& each : list) sum += 1 + value(1, each.domain()) + value(2, each.version());
  return term(field, sum);
}

Digest tensor(const auto& t) {
  Digest sum = 1 + values(1, t.dims()) + value(2, t.data_type()) + values(4, t.float_data()) +
               values(5, t.int32_data()) + values(6, t.string_data()) + values(7, t.int64_data()) +
               value(8, t.name()) + value(9, t.raw_data()) + values(10, t.double_data()) +
               values(11, t.uint64_data()) + value(12, t.doc_string()) +
               entries(13, t.external_data()) + value(14, t.data_location()) +
               entries(16, t.metadata_props());
  if (t.has_segment()) sum += 1 + value(1, t.segment().begin()) + value(2, t.segment().end());
  return sum;
}

Digest sparse_tensor(const auto& s) {
  return 1 + (s.has_values() ? tensor(s.values()) : 0) +
         (s.has_indices() ? tensor(s.indices()) : 0) + values(3, s.dims());
}

Digest shaped_type(const auto& t) {
  Digest sum = 1 + value(1, t.elem_type());
  if (!t.has_shape()) return sum;
  for (const auto& dim : t.shape().dim()) {
    sum += 1 + value(1, dim.dim_value()) + value(2, dim.dim_param()) + value(3, dim.denotation());
  }
  return sum + 1;
}

Digest type(const auto& t);

Digest container_type(const auto& t) { return 1 + (t.has_elem_type() ? type(t.elem_type()) : 0); }

Digest map_type(const auto& t) {
  return 1 + value(1, t.key_type()) + (t.has_value_type() ? type(t.value_type()) : 0);
}

Digest opaque_type(const auto& t) { return 1 + value(1, t.domain()) + value(2, t.name()); }

Digest type(const auto& t) {
  const Digest sum = 1 + value(6, t.denotation());
  if (t.has_tensor_type()) return sum + shaped_type(t.tensor_type());
  if (t.has_sequence_type()) return sum + container_type(t.sequence_type());
  if (t.has_map_type()) return sum + map_type(t.map_type());
  if (t.has_opaque_type()) return sum + opaque_type(t.opaque_type());
  if (t.has_sparse_tensor_type()) return sum + shaped_type(t.sparse_tensor_type());
  if (t.has_optional_type()) return sum + container_type(t.optional_type());
  return sum;
}

Digest value_infos(const auto& list) {
  Digest sum = 0;
  for (const auto& v : list) {
    sum += 1 + value(1, v.name()) + (v.has_type() ? type(v.type()) : 0) + value(3, v.doc_string()) +
           entries(4, v.metadata_props());
  }
  return sum;
}

Digest graph(const auto& g);

Digest attribute(const auto& a) {
  Digest sum = 1 + value(1, a.name()) + value(2, a.f()) + value(3, a.i()) + value(4, a.s()) +
               values(7, a.floats()) + values(8, a.ints()) + values(9, a.strings()) +
               value(13, a.doc_string()) + value(20, a.type()) + value(21, a.ref_attr_name());
  if (a.has_t()) sum += tensor(a.t());
  if (a.has_g()) sum += graph(a.g());
  if (a.has_tp()) sum += type(a.tp());
  if (a.has_sparse_tensor()) sum += sparse_tensor(a.sparse_tensor());
  for (const auto& each : a.tensors()) sum += tensor(each);
  for (const auto& each : a.graphs()) sum += graph(each);
  for (const auto& each : a.type_protos()) sum += type(each);
  for (const auto& each : a.sparse_tensors()) sum += sparse_tensor(each);
  return sum;
}

Digest sharding_spec(const auto& s) {
  Digest sum = 1 + value(1, s.tensor_name()) + values(2, s.device());
  for (const auto& group : s.index_to_device_group_map()) {
    sum += 1 + value(1, group.key()) + values(2, group.value());
  }
  for (const auto& dim : s.sharded_dim()) {
    sum += 1 + value(1, dim.axis());
    for (const auto& cut : dim.simple_sharding()) {
      sum += 1 + value(1, cut.dim_value()) + value(2, cut.dim_param()) + value(3, cut.num_shards());
    }
  }
  return sum;
}

Digest placement(const auto& p) {
  Digest sum = 1 + value(1, p.configuration_id()) + value(3, p.pipeline_stage());
  for (const auto& each : p.sharding_spec()) sum += sharding_spec(each);
  return sum;
}

Digest nodes(const auto& list) {
  Digest sum = 0;
  for (const auto& n : list) {
    sum += 1 + values(1, n.input()) + values(2, n.output()) + value(3, n.name()) +
           value(4, n.op_type()) + value(6, n.doc_string()) + value(7, n.domain()) +
           value(8, n.overload()) + entries(9, n.metadata_props());
    for (const auto& each : n.attribute()) sum += attribute(each);
    for (const auto& each : n.device_configurations()) sum += placement(each);
  }
  return sum;
}

Digest graph(const auto& g) {
  Digest sum = 1 + nodes(g.node()) + value(2, g.name()) + value(10, g.doc_string());
  for (const auto& each : g.initializer()) sum += tensor(each);
  sum += value_infos(g.input()) + value_infos(g.output()) + value_infos(g.value_info());
  for (const auto& note : g.quantization_annotation()) {
    sum += 1 + value(1, note.tensor_name()) + entries(2, note.quant_parameter_tensor_names());
  }
  for (const auto& each : g.sparse_initializer()) sum += sparse_tensor(each);
  return sum + entries(16, g.metadata_props());
}

Digest function(const auto& f) {
  Digest sum = 1 + value(1, f.name()) + values(4, f.input()) + values(5, f.output()) +
               values(6, f.attribute()) + nodes(f.node()) + value(8, f.doc_string()) +
               opsets(9, f.opset_import()) + value(10, f.domain()) + value_infos(f.value_info()) +
               value(13, f.overload()) + entries(14, f.metadata_props());
  for (const auto& each : f.attribute_proto()) sum += attribute(each);
  return sum;
}

Digest training_info(const auto& t) {
  return 1 + (t.has_initialization() ? graph(t.initialization()) : 0) +
         (t.has_algorithm() ? graph(t.algorithm()) : 0) + entries(3, t.initialization_binding()) +
         entries(4, t.update_binding());
}

Digest versions(const auto& m) {
  return value(1, m.ir_version()) + value(2, m.producer_name()) + value(3, m.producer_version()) +
         value(5, m.model_version()) + opsets(8, m.opset_import());
}

Digest model(const auto& m) {
  Digest sum = 1 + versions(m) + value(4, m.domain()) + value(6, m.doc_string()) +
               graph(m.graph()) + entries(14, m.metadata_props());
  for (const auto& each : m.training_info()) sum += training_info(each);
  for (const auto& each : m.functions()) sum += function(each);
  for (const auto& c : m.configuration()) {
    sum += 1 + value(1, c.name()) + value(2, c.num_devices()) + values(3, c.device());
  }
  return sum;
}

}  // namespace onnxmap::bench::accessors
