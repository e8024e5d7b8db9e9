// Written by scripts/make_proto_classes.py. Do not edit.
// clang-format off
#include "onnxmap/proto/messages.hpp"

#include <array>
#include <cstddef>

#include "onnxmap/version.hpp"
#include "proto/placement.hpp"

// Every compiler gives the offsets of a class that has no virtual base.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
#endif

namespace onnxmap::proto {

static_assert(IR_VERSION == newest_ir_version, "run scripts/make_proto_classes.py");

const detail::EnumNames& detail::names_of_Version() {
  static const EnumNames names = lasting_names({
      "_START_VERSION", "IR_VERSION_2017_10_10", "IR_VERSION_2017_10_30", "IR_VERSION_2017_11_3",
      "IR_VERSION_2019_1_22", "IR_VERSION_2019_3_18", "IR_VERSION_2019_9_19", "IR_VERSION_2020_5_8",
      "IR_VERSION_2021_7_30", "IR_VERSION_2023_5_5", "IR_VERSION_2024_3_25",
      "IR_VERSION_2025_05_12", "IR_VERSION_2025_08_26", "IR_VERSION_2025_11_06", "IR_VERSION",
  });
  return names;
}

const detail::EnumNames& detail::names_of_OperatorStatus() {
  static const EnumNames names = lasting_names({
      "EXPERIMENTAL", "STABLE",
  });
  return names;
}

const detail::EnumNames& detail::names_of_AttributeProto_AttributeType() {
  static const EnumNames names = lasting_names({
      "UNDEFINED", "FLOAT", "INT", "STRING", "TENSOR", "GRAPH", "FLOATS", "INTS", "STRINGS",
      "TENSORS", "GRAPHS", "SPARSE_TENSOR", "SPARSE_TENSORS", "TYPE_PROTO", "TYPE_PROTOS",
  });
  return names;
}

const detail::EnumNames& detail::names_of_TensorProto_DataType() {
  static const EnumNames names = lasting_names({
      "UNDEFINED", "FLOAT", "UINT8", "INT8", "UINT16", "INT16", "INT32", "INT64", "STRING", "BOOL",
      "FLOAT16", "DOUBLE", "UINT32", "UINT64", "COMPLEX64", "COMPLEX128", "BFLOAT16",
      "FLOAT8E4M3FN", "FLOAT8E4M3FNUZ", "FLOAT8E5M2", "FLOAT8E5M2FNUZ", "UINT4", "INT4",
      "FLOAT4E2M1", "FLOAT8E8M0", "UINT2", "INT2", "FLOAT6E2M3", "FLOAT6E3M2",
  });
  return names;
}

const detail::EnumNames& detail::names_of_TensorProto_DataLocation() {
  static const EnumNames names = lasting_names({
      "DEFAULT", "EXTERNAL",
  });
  return names;
}

const detail::EnumNames& detail::names_of_SequenceProto_DataType() {
  static const EnumNames names = lasting_names({
      "UNDEFINED", "TENSOR", "SPARSE_TENSOR", "SEQUENCE", "MAP", "OPTIONAL",
  });
  return names;
}

const detail::EnumNames& detail::names_of_OptionalProto_DataType() {
  static const EnumNames names = lasting_names({
      "UNDEFINED", "TENSOR", "SPARSE_TENSOR", "SEQUENCE", "MAP", "OPTIONAL",
  });
  return names;
}

template <>
struct detail::Placement<AttributeProto> {
  using Class = AttributeProto;
  static constexpr MessageType type = type_named("AttributeProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"name", offsetof(Class, name_)}, {"f", offsetof(Class, f_)}, {"i", offsetof(Class, i_)},
      {"s", offsetof(Class, s_)}, {"t", offsetof(Class, t_)}, {"g", offsetof(Class, g_)},
      {"floats", offsetof(Class, floats_)}, {"ints", offsetof(Class, ints_)},
      {"strings", offsetof(Class, strings_)}, {"tensors", offsetof(Class, tensors_)},
      {"graphs", offsetof(Class, graphs_)}, {"doc_string", offsetof(Class, doc_string_)},
      {"tp", offsetof(Class, tp_)}, {"type_protos", offsetof(Class, type_protos_)},
      {"type", offsetof(Class, type_)}, {"ref_attr_name", offsetof(Class, ref_attr_name_)},
      {"sparse_tensor", offsetof(Class, sparse_tensor_)},
      {"sparse_tensors", offsetof(Class, sparse_tensors_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
AttributeProto::AttributeProto() noexcept = default;
AttributeProto::~AttributeProto() = default;
MessageType AttributeProto::message_type() const noexcept { return detail::Placement<AttributeProto>::type; }
const AttributeProto& AttributeProto::default_instance() { return detail::lasting_instance<AttributeProto>(); }

template <>
struct detail::Placement<ValueInfoProto> {
  using Class = ValueInfoProto;
  static constexpr MessageType type = type_named("ValueInfoProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"name", offsetof(Class, name_)}, {"type", offsetof(Class, type_)},
      {"doc_string", offsetof(Class, doc_string_)},
      {"metadata_props", offsetof(Class, metadata_props_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
ValueInfoProto::ValueInfoProto() noexcept = default;
ValueInfoProto::~ValueInfoProto() = default;
MessageType ValueInfoProto::message_type() const noexcept { return detail::Placement<ValueInfoProto>::type; }
const ValueInfoProto& ValueInfoProto::default_instance() { return detail::lasting_instance<ValueInfoProto>(); }

template <>
struct detail::Placement<NodeProto> {
  using Class = NodeProto;
  static constexpr MessageType type = type_named("NodeProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"input", offsetof(Class, input_)}, {"output", offsetof(Class, output_)},
      {"name", offsetof(Class, name_)}, {"op_type", offsetof(Class, op_type_)},
      {"attribute", offsetof(Class, attribute_)}, {"doc_string", offsetof(Class, doc_string_)},
      {"domain", offsetof(Class, domain_)}, {"overload", offsetof(Class, overload_)},
      {"metadata_props", offsetof(Class, metadata_props_)},
      {"device_configurations", offsetof(Class, device_configurations_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
NodeProto::NodeProto() noexcept = default;
NodeProto::~NodeProto() = default;
MessageType NodeProto::message_type() const noexcept { return detail::Placement<NodeProto>::type; }
const NodeProto& NodeProto::default_instance() { return detail::lasting_instance<NodeProto>(); }

template <>
struct detail::Placement<IntIntListEntryProto> {
  using Class = IntIntListEntryProto;
  static constexpr MessageType type = type_named("IntIntListEntryProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"key", offsetof(Class, key_)}, {"value", offsetof(Class, value_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
IntIntListEntryProto::IntIntListEntryProto() noexcept = default;
IntIntListEntryProto::~IntIntListEntryProto() = default;
MessageType IntIntListEntryProto::message_type() const noexcept { return detail::Placement<IntIntListEntryProto>::type; }
const IntIntListEntryProto& IntIntListEntryProto::default_instance() { return detail::lasting_instance<IntIntListEntryProto>(); }

template <>
struct detail::Placement<NodeDeviceConfigurationProto> {
  using Class = NodeDeviceConfigurationProto;
  static constexpr MessageType type = type_named("NodeDeviceConfigurationProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"configuration_id", offsetof(Class, configuration_id_)},
      {"sharding_spec", offsetof(Class, sharding_spec_)},
      {"pipeline_stage", offsetof(Class, pipeline_stage_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
NodeDeviceConfigurationProto::NodeDeviceConfigurationProto() noexcept = default;
NodeDeviceConfigurationProto::~NodeDeviceConfigurationProto() = default;
MessageType NodeDeviceConfigurationProto::message_type() const noexcept { return detail::Placement<NodeDeviceConfigurationProto>::type; }
const NodeDeviceConfigurationProto& NodeDeviceConfigurationProto::default_instance() { return detail::lasting_instance<NodeDeviceConfigurationProto>(); }

template <>
struct detail::Placement<ShardingSpecProto> {
  using Class = ShardingSpecProto;
  static constexpr MessageType type = type_named("ShardingSpecProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"tensor_name", offsetof(Class, tensor_name_)}, {"device", offsetof(Class, device_)},
      {"index_to_device_group_map", offsetof(Class, index_to_device_group_map_)},
      {"sharded_dim", offsetof(Class, sharded_dim_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
ShardingSpecProto::ShardingSpecProto() noexcept = default;
ShardingSpecProto::~ShardingSpecProto() = default;
MessageType ShardingSpecProto::message_type() const noexcept { return detail::Placement<ShardingSpecProto>::type; }
const ShardingSpecProto& ShardingSpecProto::default_instance() { return detail::lasting_instance<ShardingSpecProto>(); }

template <>
struct detail::Placement<ShardedDimProto> {
  using Class = ShardedDimProto;
  static constexpr MessageType type = type_named("ShardedDimProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"axis", offsetof(Class, axis_)}, {"simple_sharding", offsetof(Class, simple_sharding_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
ShardedDimProto::ShardedDimProto() noexcept = default;
ShardedDimProto::~ShardedDimProto() = default;
MessageType ShardedDimProto::message_type() const noexcept { return detail::Placement<ShardedDimProto>::type; }
const ShardedDimProto& ShardedDimProto::default_instance() { return detail::lasting_instance<ShardedDimProto>(); }

template <>
struct detail::Placement<SimpleShardedDimProto> {
  using Class = SimpleShardedDimProto;
  static constexpr MessageType type = type_named("SimpleShardedDimProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"dim_value", offsetof(Class, dim_value_)}, {"dim_param", offsetof(Class, dim_param_)},
      {"num_shards", offsetof(Class, num_shards_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
SimpleShardedDimProto::SimpleShardedDimProto() noexcept = default;
SimpleShardedDimProto::~SimpleShardedDimProto() = default;
MessageType SimpleShardedDimProto::message_type() const noexcept { return detail::Placement<SimpleShardedDimProto>::type; }
const SimpleShardedDimProto& SimpleShardedDimProto::default_instance() { return detail::lasting_instance<SimpleShardedDimProto>(); }

template <>
struct detail::Placement<TrainingInfoProto> {
  using Class = TrainingInfoProto;
  static constexpr MessageType type = type_named("TrainingInfoProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"initialization", offsetof(Class, initialization_)},
      {"algorithm", offsetof(Class, algorithm_)},
      {"initialization_binding", offsetof(Class, initialization_binding_)},
      {"update_binding", offsetof(Class, update_binding_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
TrainingInfoProto::TrainingInfoProto() noexcept = default;
TrainingInfoProto::~TrainingInfoProto() = default;
MessageType TrainingInfoProto::message_type() const noexcept { return detail::Placement<TrainingInfoProto>::type; }
const TrainingInfoProto& TrainingInfoProto::default_instance() { return detail::lasting_instance<TrainingInfoProto>(); }

template <>
struct detail::Placement<ModelProto> {
  using Class = ModelProto;
  static constexpr MessageType type = type_named("ModelProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"ir_version", offsetof(Class, ir_version_)},
      {"producer_name", offsetof(Class, producer_name_)},
      {"producer_version", offsetof(Class, producer_version_)},
      {"domain", offsetof(Class, domain_)}, {"model_version", offsetof(Class, model_version_)},
      {"doc_string", offsetof(Class, doc_string_)}, {"graph", offsetof(Class, graph_)},
      {"opset_import", offsetof(Class, opset_import_)},
      {"metadata_props", offsetof(Class, metadata_props_)},
      {"training_info", offsetof(Class, training_info_)},
      {"functions", offsetof(Class, functions_)},
      {"configuration", offsetof(Class, configuration_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
ModelProto::ModelProto() noexcept = default;
ModelProto::~ModelProto() = default;
MessageType ModelProto::message_type() const noexcept { return detail::Placement<ModelProto>::type; }
const ModelProto& ModelProto::default_instance() { return detail::lasting_instance<ModelProto>(); }

template <>
struct detail::Placement<DeviceConfigurationProto> {
  using Class = DeviceConfigurationProto;
  static constexpr MessageType type = type_named("DeviceConfigurationProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"name", offsetof(Class, name_)}, {"num_devices", offsetof(Class, num_devices_)},
      {"device", offsetof(Class, device_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
DeviceConfigurationProto::DeviceConfigurationProto() noexcept = default;
DeviceConfigurationProto::~DeviceConfigurationProto() = default;
MessageType DeviceConfigurationProto::message_type() const noexcept { return detail::Placement<DeviceConfigurationProto>::type; }
const DeviceConfigurationProto& DeviceConfigurationProto::default_instance() { return detail::lasting_instance<DeviceConfigurationProto>(); }

template <>
struct detail::Placement<StringStringEntryProto> {
  using Class = StringStringEntryProto;
  static constexpr MessageType type = type_named("StringStringEntryProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"key", offsetof(Class, key_)}, {"value", offsetof(Class, value_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
StringStringEntryProto::StringStringEntryProto() noexcept = default;
StringStringEntryProto::~StringStringEntryProto() = default;
MessageType StringStringEntryProto::message_type() const noexcept { return detail::Placement<StringStringEntryProto>::type; }
const StringStringEntryProto& StringStringEntryProto::default_instance() { return detail::lasting_instance<StringStringEntryProto>(); }

template <>
struct detail::Placement<TensorAnnotation> {
  using Class = TensorAnnotation;
  static constexpr MessageType type = type_named("TensorAnnotation");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"tensor_name", offsetof(Class, tensor_name_)},
      {"quant_parameter_tensor_names", offsetof(Class, quant_parameter_tensor_names_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
TensorAnnotation::TensorAnnotation() noexcept = default;
TensorAnnotation::~TensorAnnotation() = default;
MessageType TensorAnnotation::message_type() const noexcept { return detail::Placement<TensorAnnotation>::type; }
const TensorAnnotation& TensorAnnotation::default_instance() { return detail::lasting_instance<TensorAnnotation>(); }

template <>
struct detail::Placement<GraphProto> {
  using Class = GraphProto;
  static constexpr MessageType type = type_named("GraphProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"node", offsetof(Class, node_)}, {"name", offsetof(Class, name_)},
      {"initializer", offsetof(Class, initializer_)}, {"doc_string", offsetof(Class, doc_string_)},
      {"input", offsetof(Class, input_)}, {"output", offsetof(Class, output_)},
      {"value_info", offsetof(Class, value_info_)},
      {"quantization_annotation", offsetof(Class, quantization_annotation_)},
      {"sparse_initializer", offsetof(Class, sparse_initializer_)},
      {"metadata_props", offsetof(Class, metadata_props_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
GraphProto::GraphProto() noexcept = default;
GraphProto::~GraphProto() = default;
MessageType GraphProto::message_type() const noexcept { return detail::Placement<GraphProto>::type; }
const GraphProto& GraphProto::default_instance() { return detail::lasting_instance<GraphProto>(); }

template <>
struct detail::Placement<TensorProto> {
  using Class = TensorProto;
  static constexpr MessageType type = type_named("TensorProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"dims", offsetof(Class, dims_)}, {"data_type", offsetof(Class, data_type_)},
      {"segment", offsetof(Class, segment_)}, {"float_data", offsetof(Class, float_data_)},
      {"int32_data", offsetof(Class, int32_data_)}, {"string_data", offsetof(Class, string_data_)},
      {"int64_data", offsetof(Class, int64_data_)}, {"name", offsetof(Class, name_)},
      {"raw_data", offsetof(Class, raw_data_)}, {"double_data", offsetof(Class, double_data_)},
      {"uint64_data", offsetof(Class, uint64_data_)}, {"doc_string", offsetof(Class, doc_string_)},
      {"external_data", offsetof(Class, external_data_)},
      {"data_location", offsetof(Class, data_location_)},
      {"metadata_props", offsetof(Class, metadata_props_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
TensorProto::TensorProto() noexcept = default;
TensorProto::~TensorProto() = default;
MessageType TensorProto::message_type() const noexcept { return detail::Placement<TensorProto>::type; }
const TensorProto& TensorProto::default_instance() { return detail::lasting_instance<TensorProto>(); }

template <>
struct detail::Placement<TensorProto_Segment> {
  using Class = TensorProto_Segment;
  static constexpr MessageType type = type_named("TensorProto.Segment");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"begin", offsetof(Class, begin_)}, {"end", offsetof(Class, end_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
TensorProto_Segment::TensorProto_Segment() noexcept = default;
TensorProto_Segment::~TensorProto_Segment() = default;
MessageType TensorProto_Segment::message_type() const noexcept { return detail::Placement<TensorProto_Segment>::type; }
const TensorProto_Segment& TensorProto_Segment::default_instance() { return detail::lasting_instance<TensorProto_Segment>(); }

template <>
struct detail::Placement<SparseTensorProto> {
  using Class = SparseTensorProto;
  static constexpr MessageType type = type_named("SparseTensorProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"values", offsetof(Class, values_)}, {"indices", offsetof(Class, indices_)},
      {"dims", offsetof(Class, dims_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
SparseTensorProto::SparseTensorProto() noexcept = default;
SparseTensorProto::~SparseTensorProto() = default;
MessageType SparseTensorProto::message_type() const noexcept { return detail::Placement<SparseTensorProto>::type; }
const SparseTensorProto& SparseTensorProto::default_instance() { return detail::lasting_instance<SparseTensorProto>(); }

template <>
struct detail::Placement<TensorShapeProto> {
  using Class = TensorShapeProto;
  static constexpr MessageType type = type_named("TensorShapeProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"dim", offsetof(Class, dim_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
TensorShapeProto::TensorShapeProto() noexcept = default;
TensorShapeProto::~TensorShapeProto() = default;
MessageType TensorShapeProto::message_type() const noexcept { return detail::Placement<TensorShapeProto>::type; }
const TensorShapeProto& TensorShapeProto::default_instance() { return detail::lasting_instance<TensorShapeProto>(); }

template <>
struct detail::Placement<TensorShapeProto_Dimension> {
  using Class = TensorShapeProto_Dimension;
  static constexpr MessageType type = type_named("TensorShapeProto.Dimension");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"dim_value", offsetof(Class, dim_value_)}, {"dim_param", offsetof(Class, dim_param_)},
      {"denotation", offsetof(Class, denotation_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
TensorShapeProto_Dimension::TensorShapeProto_Dimension() noexcept = default;
TensorShapeProto_Dimension::~TensorShapeProto_Dimension() = default;
MessageType TensorShapeProto_Dimension::message_type() const noexcept { return detail::Placement<TensorShapeProto_Dimension>::type; }
const TensorShapeProto_Dimension& TensorShapeProto_Dimension::default_instance() { return detail::lasting_instance<TensorShapeProto_Dimension>(); }

template <>
struct detail::Placement<TypeProto> {
  using Class = TypeProto;
  static constexpr MessageType type = type_named("TypeProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"tensor_type", offsetof(Class, tensor_type_)},
      {"sequence_type", offsetof(Class, sequence_type_)}, {"map_type", offsetof(Class, map_type_)},
      {"denotation", offsetof(Class, denotation_)}, {"opaque_type", offsetof(Class, opaque_type_)},
      {"sparse_tensor_type", offsetof(Class, sparse_tensor_type_)},
      {"optional_type", offsetof(Class, optional_type_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
TypeProto::TypeProto() noexcept = default;
TypeProto::~TypeProto() = default;
MessageType TypeProto::message_type() const noexcept { return detail::Placement<TypeProto>::type; }
const TypeProto& TypeProto::default_instance() { return detail::lasting_instance<TypeProto>(); }

template <>
struct detail::Placement<TypeProto_Tensor> {
  using Class = TypeProto_Tensor;
  static constexpr MessageType type = type_named("TypeProto.Tensor");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"elem_type", offsetof(Class, elem_type_)}, {"shape", offsetof(Class, shape_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
TypeProto_Tensor::TypeProto_Tensor() noexcept = default;
TypeProto_Tensor::~TypeProto_Tensor() = default;
MessageType TypeProto_Tensor::message_type() const noexcept { return detail::Placement<TypeProto_Tensor>::type; }
const TypeProto_Tensor& TypeProto_Tensor::default_instance() { return detail::lasting_instance<TypeProto_Tensor>(); }

template <>
struct detail::Placement<TypeProto_Sequence> {
  using Class = TypeProto_Sequence;
  static constexpr MessageType type = type_named("TypeProto.Sequence");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"elem_type", offsetof(Class, elem_type_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
TypeProto_Sequence::TypeProto_Sequence() noexcept = default;
TypeProto_Sequence::~TypeProto_Sequence() = default;
MessageType TypeProto_Sequence::message_type() const noexcept { return detail::Placement<TypeProto_Sequence>::type; }
const TypeProto_Sequence& TypeProto_Sequence::default_instance() { return detail::lasting_instance<TypeProto_Sequence>(); }

template <>
struct detail::Placement<TypeProto_Map> {
  using Class = TypeProto_Map;
  static constexpr MessageType type = type_named("TypeProto.Map");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"key_type", offsetof(Class, key_type_)}, {"value_type", offsetof(Class, value_type_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
TypeProto_Map::TypeProto_Map() noexcept = default;
TypeProto_Map::~TypeProto_Map() = default;
MessageType TypeProto_Map::message_type() const noexcept { return detail::Placement<TypeProto_Map>::type; }
const TypeProto_Map& TypeProto_Map::default_instance() { return detail::lasting_instance<TypeProto_Map>(); }

template <>
struct detail::Placement<TypeProto_Optional> {
  using Class = TypeProto_Optional;
  static constexpr MessageType type = type_named("TypeProto.Optional");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"elem_type", offsetof(Class, elem_type_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
TypeProto_Optional::TypeProto_Optional() noexcept = default;
TypeProto_Optional::~TypeProto_Optional() = default;
MessageType TypeProto_Optional::message_type() const noexcept { return detail::Placement<TypeProto_Optional>::type; }
const TypeProto_Optional& TypeProto_Optional::default_instance() { return detail::lasting_instance<TypeProto_Optional>(); }

template <>
struct detail::Placement<TypeProto_SparseTensor> {
  using Class = TypeProto_SparseTensor;
  static constexpr MessageType type = type_named("TypeProto.SparseTensor");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"elem_type", offsetof(Class, elem_type_)}, {"shape", offsetof(Class, shape_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
TypeProto_SparseTensor::TypeProto_SparseTensor() noexcept = default;
TypeProto_SparseTensor::~TypeProto_SparseTensor() = default;
MessageType TypeProto_SparseTensor::message_type() const noexcept { return detail::Placement<TypeProto_SparseTensor>::type; }
const TypeProto_SparseTensor& TypeProto_SparseTensor::default_instance() { return detail::lasting_instance<TypeProto_SparseTensor>(); }

template <>
struct detail::Placement<TypeProto_Opaque> {
  using Class = TypeProto_Opaque;
  static constexpr MessageType type = type_named("TypeProto.Opaque");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"domain", offsetof(Class, domain_)}, {"name", offsetof(Class, name_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
TypeProto_Opaque::TypeProto_Opaque() noexcept = default;
TypeProto_Opaque::~TypeProto_Opaque() = default;
MessageType TypeProto_Opaque::message_type() const noexcept { return detail::Placement<TypeProto_Opaque>::type; }
const TypeProto_Opaque& TypeProto_Opaque::default_instance() { return detail::lasting_instance<TypeProto_Opaque>(); }

template <>
struct detail::Placement<OperatorSetIdProto> {
  using Class = OperatorSetIdProto;
  static constexpr MessageType type = type_named("OperatorSetIdProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"domain", offsetof(Class, domain_)}, {"version", offsetof(Class, version_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
OperatorSetIdProto::OperatorSetIdProto() noexcept = default;
OperatorSetIdProto::~OperatorSetIdProto() = default;
MessageType OperatorSetIdProto::message_type() const noexcept { return detail::Placement<OperatorSetIdProto>::type; }
const OperatorSetIdProto& OperatorSetIdProto::default_instance() { return detail::lasting_instance<OperatorSetIdProto>(); }

template <>
struct detail::Placement<FunctionProto> {
  using Class = FunctionProto;
  static constexpr MessageType type = type_named("FunctionProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"name", offsetof(Class, name_)}, {"input", offsetof(Class, input_)},
      {"output", offsetof(Class, output_)}, {"attribute", offsetof(Class, attribute_)},
      {"node", offsetof(Class, node_)}, {"doc_string", offsetof(Class, doc_string_)},
      {"opset_import", offsetof(Class, opset_import_)}, {"domain", offsetof(Class, domain_)},
      {"attribute_proto", offsetof(Class, attribute_proto_)},
      {"value_info", offsetof(Class, value_info_)}, {"overload", offsetof(Class, overload_)},
      {"metadata_props", offsetof(Class, metadata_props_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
FunctionProto::FunctionProto() noexcept = default;
FunctionProto::~FunctionProto() = default;
MessageType FunctionProto::message_type() const noexcept { return detail::Placement<FunctionProto>::type; }
const FunctionProto& FunctionProto::default_instance() { return detail::lasting_instance<FunctionProto>(); }

template <>
struct detail::Placement<SequenceProto> {
  using Class = SequenceProto;
  static constexpr MessageType type = type_named("SequenceProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"name", offsetof(Class, name_)}, {"elem_type", offsetof(Class, elem_type_)},
      {"tensor_values", offsetof(Class, tensor_values_)},
      {"sparse_tensor_values", offsetof(Class, sparse_tensor_values_)},
      {"sequence_values", offsetof(Class, sequence_values_)},
      {"map_values", offsetof(Class, map_values_)},
      {"optional_values", offsetof(Class, optional_values_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
SequenceProto::SequenceProto() noexcept = default;
SequenceProto::~SequenceProto() = default;
MessageType SequenceProto::message_type() const noexcept { return detail::Placement<SequenceProto>::type; }
const SequenceProto& SequenceProto::default_instance() { return detail::lasting_instance<SequenceProto>(); }

template <>
struct detail::Placement<MapProto> {
  using Class = MapProto;
  static constexpr MessageType type = type_named("MapProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"name", offsetof(Class, name_)}, {"key_type", offsetof(Class, key_type_)},
      {"keys", offsetof(Class, keys_)}, {"string_keys", offsetof(Class, string_keys_)},
      {"values", offsetof(Class, values_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
MapProto::MapProto() noexcept = default;
MapProto::~MapProto() = default;
MessageType MapProto::message_type() const noexcept { return detail::Placement<MapProto>::type; }
const MapProto& MapProto::default_instance() { return detail::lasting_instance<MapProto>(); }

template <>
struct detail::Placement<OptionalProto> {
  using Class = OptionalProto;
  static constexpr MessageType type = type_named("OptionalProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"name", offsetof(Class, name_)}, {"elem_type", offsetof(Class, elem_type_)},
      {"tensor_value", offsetof(Class, tensor_value_)},
      {"sparse_tensor_value", offsetof(Class, sparse_tensor_value_)},
      {"sequence_value", offsetof(Class, sequence_value_)},
      {"map_value", offsetof(Class, map_value_)},
      {"optional_value", offsetof(Class, optional_value_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
OptionalProto::OptionalProto() noexcept = default;
OptionalProto::~OptionalProto() = default;
MessageType OptionalProto::message_type() const noexcept { return detail::Placement<OptionalProto>::type; }
const OptionalProto& OptionalProto::default_instance() { return detail::lasting_instance<OptionalProto>(); }

template <>
struct detail::Placement<OperatorProto> {
  using Class = OperatorProto;
  static constexpr MessageType type = type_named("OperatorProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"op_type", offsetof(Class, op_type_)}, {"since_version", offsetof(Class, since_version_)},
      {"status", offsetof(Class, status_)}, {"doc_string", offsetof(Class, doc_string_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
OperatorProto::OperatorProto() noexcept = default;
OperatorProto::~OperatorProto() = default;
MessageType OperatorProto::message_type() const noexcept { return detail::Placement<OperatorProto>::type; }
const OperatorProto& OperatorProto::default_instance() { return detail::lasting_instance<OperatorProto>(); }

template <>
struct detail::Placement<OperatorSetProto> {
  using Class = OperatorSetProto;
  static constexpr MessageType type = type_named("OperatorSetProto");
  static constexpr auto members = place(type, std::to_array<FieldOffset>({
      {"magic", offsetof(Class, magic_)}, {"ir_version", offsetof(Class, ir_version_)},
      {"ir_version_prerelease", offsetof(Class, ir_version_prerelease_)},
      {"domain", offsetof(Class, domain_)}, {"opset_version", offsetof(Class, opset_version_)},
      {"doc_string", offsetof(Class, doc_string_)},
      {"ir_build_metadata", offsetof(Class, ir_build_metadata_)},
      {"operator", offsetof(Class, operator__)}, {"functions", offsetof(Class, functions_)},
  }));
  static constexpr Layout layout = lay_out<Class>(type, members);
};
OperatorSetProto::OperatorSetProto() noexcept = default;
OperatorSetProto::~OperatorSetProto() = default;
MessageType OperatorSetProto::message_type() const noexcept { return detail::Placement<OperatorSetProto>::type; }
const OperatorSetProto& OperatorSetProto::default_instance() { return detail::lasting_instance<OperatorSetProto>(); }

constinit const detail::Layouts detail::layouts = in_order_of_type({
    &Placement<AttributeProto>::layout, &Placement<ValueInfoProto>::layout,
    &Placement<NodeProto>::layout, &Placement<IntIntListEntryProto>::layout,
    &Placement<NodeDeviceConfigurationProto>::layout, &Placement<ShardingSpecProto>::layout,
    &Placement<ShardedDimProto>::layout, &Placement<SimpleShardedDimProto>::layout,
    &Placement<TrainingInfoProto>::layout, &Placement<ModelProto>::layout,
    &Placement<DeviceConfigurationProto>::layout, &Placement<StringStringEntryProto>::layout,
    &Placement<TensorAnnotation>::layout, &Placement<GraphProto>::layout,
    &Placement<TensorProto>::layout, &Placement<TensorProto_Segment>::layout,
    &Placement<SparseTensorProto>::layout, &Placement<TensorShapeProto>::layout,
    &Placement<TensorShapeProto_Dimension>::layout, &Placement<TypeProto>::layout,
    &Placement<TypeProto_Tensor>::layout, &Placement<TypeProto_Sequence>::layout,
    &Placement<TypeProto_Map>::layout, &Placement<TypeProto_Optional>::layout,
    &Placement<TypeProto_SparseTensor>::layout, &Placement<TypeProto_Opaque>::layout,
    &Placement<OperatorSetIdProto>::layout, &Placement<FunctionProto>::layout,
    &Placement<SequenceProto>::layout, &Placement<MapProto>::layout,
    &Placement<OptionalProto>::layout, &Placement<OperatorProto>::layout,
    &Placement<OperatorSetProto>::layout,
});

}  // namespace onnxmap::proto

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
