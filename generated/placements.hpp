// Written by scripts/make_proto_classes.py. Do not edit.
// clang-format off
#pragma once

#include <array>
#include <cstddef>

#include "onnxmap/proto/messages.hpp"
#include "onnxmap/version.hpp"
#include "proto/member.hpp"

// Every compiler gives the offsets of a class that has no virtual base.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
#endif

namespace onnxmap::proto::detail {

static_assert(IR_VERSION == newest_ir_version, "run scripts/make_proto_classes.py");

inline constexpr EnumValue values_of_Version[] = {
    {"_START_VERSION", 0}, {"IR_VERSION_2017_10_10", 1}, {"IR_VERSION_2017_10_30", 2},
    {"IR_VERSION_2017_11_3", 3}, {"IR_VERSION_2019_1_22", 4}, {"IR_VERSION_2019_3_18", 5},
    {"IR_VERSION_2019_9_19", 6}, {"IR_VERSION_2020_5_8", 7}, {"IR_VERSION_2021_7_30", 8},
    {"IR_VERSION_2023_5_5", 9}, {"IR_VERSION_2024_3_25", 10}, {"IR_VERSION_2025_05_12", 11},
    {"IR_VERSION_2025_08_26", 12}, {"IR_VERSION_2025_11_06", 13}, {"IR_VERSION", 14},
};
inline constexpr EnumValue values_of_OperatorStatus[] = {
    {"EXPERIMENTAL", 0}, {"STABLE", 1},
};
inline constexpr EnumValue values_of_AttributeProto_AttributeType[] = {
    {"UNDEFINED", 0}, {"FLOAT", 1}, {"INT", 2}, {"STRING", 3}, {"TENSOR", 4}, {"GRAPH", 5},
    {"SPARSE_TENSOR", 11}, {"TYPE_PROTO", 13}, {"FLOATS", 6}, {"INTS", 7}, {"STRINGS", 8},
    {"TENSORS", 9}, {"GRAPHS", 10}, {"SPARSE_TENSORS", 12}, {"TYPE_PROTOS", 14},
};
inline constexpr EnumValue values_of_TensorProto_DataType[] = {
    {"UNDEFINED", 0}, {"FLOAT", 1}, {"UINT8", 2}, {"INT8", 3}, {"UINT16", 4}, {"INT16", 5},
    {"INT32", 6}, {"INT64", 7}, {"STRING", 8}, {"BOOL", 9}, {"FLOAT16", 10}, {"DOUBLE", 11},
    {"UINT32", 12}, {"UINT64", 13}, {"COMPLEX64", 14}, {"COMPLEX128", 15}, {"BFLOAT16", 16},
    {"FLOAT8E4M3FN", 17}, {"FLOAT8E4M3FNUZ", 18}, {"FLOAT8E5M2", 19}, {"FLOAT8E5M2FNUZ", 20},
    {"UINT4", 21}, {"INT4", 22}, {"FLOAT4E2M1", 23}, {"FLOAT8E8M0", 24}, {"UINT2", 25},
    {"INT2", 26}, {"FLOAT6E2M3", 27}, {"FLOAT6E3M2", 28},
};
inline constexpr EnumValue values_of_TensorProto_DataLocation[] = {
    {"DEFAULT", 0}, {"EXTERNAL", 1},
};
inline constexpr EnumValue values_of_SequenceProto_DataType[] = {
    {"UNDEFINED", 0}, {"TENSOR", 1}, {"SPARSE_TENSOR", 2}, {"SEQUENCE", 3}, {"MAP", 4},
    {"OPTIONAL", 5},
};
inline constexpr EnumValue values_of_OptionalProto_DataType[] = {
    {"UNDEFINED", 0}, {"TENSOR", 1}, {"SPARSE_TENSOR", 2}, {"SEQUENCE", 3}, {"MAP", 4},
    {"OPTIONAL", 5},
};
inline constexpr EnumSpec enum_specs[] = {
    {"Version", values_of_Version}, {"OperatorStatus", values_of_OperatorStatus},
    {"AttributeProto.AttributeType", values_of_AttributeProto_AttributeType},
    {"TensorProto.DataType", values_of_TensorProto_DataType},
    {"TensorProto.DataLocation", values_of_TensorProto_DataLocation},
    {"SequenceProto.DataType", values_of_SequenceProto_DataType},
    {"OptionalProto.DataType", values_of_OptionalProto_DataType},
};

template <>
struct Placement<MessageType::attribute> {
  using Class = AttributeProto;
  static constexpr auto members = place(MessageType::attribute, std::to_array<FieldPlace>({
      {"name", offsetof(Class, name_), 0}, {"f", offsetof(Class, f_), 4},
      {"i", offsetof(Class, i_), 5}, {"s", offsetof(Class, s_), 6}, {"t", offsetof(Class, t_), 7},
      {"g", offsetof(Class, g_), 8}, {"floats", offsetof(Class, floats_), 11},
      {"ints", offsetof(Class, ints_), 12}, {"strings", offsetof(Class, strings_), 13},
      {"tensors", offsetof(Class, tensors_), 14}, {"graphs", offsetof(Class, graphs_), 15},
      {"doc_string", offsetof(Class, doc_string_), 2}, {"tp", offsetof(Class, tp_), 10},
      {"type_protos", offsetof(Class, type_protos_), 17}, {"type", offsetof(Class, type_), 3, 2},
      {"ref_attr_name", offsetof(Class, ref_attr_name_), 1},
      {"sparse_tensor", offsetof(Class, sparse_tensor_), 9},
      {"sparse_tensors", offsetof(Class, sparse_tensors_), 16},
  }));
};

template <>
struct Placement<MessageType::value_info> {
  using Class = ValueInfoProto;
  static constexpr auto members = place(MessageType::value_info, std::to_array<FieldPlace>({
      {"name", offsetof(Class, name_), 0}, {"type", offsetof(Class, type_), 1},
      {"doc_string", offsetof(Class, doc_string_), 2},
      {"metadata_props", offsetof(Class, metadata_props_), 3},
  }));
};

template <>
struct Placement<MessageType::node> {
  using Class = NodeProto;
  static constexpr auto members = place(MessageType::node, std::to_array<FieldPlace>({
      {"input", offsetof(Class, input_), 0}, {"output", offsetof(Class, output_), 1},
      {"name", offsetof(Class, name_), 2}, {"op_type", offsetof(Class, op_type_), 3},
      {"attribute", offsetof(Class, attribute_), 6},
      {"doc_string", offsetof(Class, doc_string_), 7}, {"domain", offsetof(Class, domain_), 4},
      {"overload", offsetof(Class, overload_), 5},
      {"metadata_props", offsetof(Class, metadata_props_), 8},
      {"device_configurations", offsetof(Class, device_configurations_), 9},
  }));
};

template <>
struct Placement<MessageType::int_int_list_entry> {
  using Class = IntIntListEntryProto;
  static constexpr auto members = place(MessageType::int_int_list_entry, std::to_array<FieldPlace>({
      {"key", offsetof(Class, key_), 0}, {"value", offsetof(Class, value_), 1},
  }));
};

template <>
struct Placement<MessageType::node_device_configuration> {
  using Class = NodeDeviceConfigurationProto;
  static constexpr auto members = place(MessageType::node_device_configuration, std::to_array<FieldPlace>({
      {"configuration_id", offsetof(Class, configuration_id_), 0},
      {"sharding_spec", offsetof(Class, sharding_spec_), 1},
      {"pipeline_stage", offsetof(Class, pipeline_stage_), 2},
  }));
};

template <>
struct Placement<MessageType::sharding_spec> {
  using Class = ShardingSpecProto;
  static constexpr auto members = place(MessageType::sharding_spec, std::to_array<FieldPlace>({
      {"tensor_name", offsetof(Class, tensor_name_), 0}, {"device", offsetof(Class, device_), 1},
      {"index_to_device_group_map", offsetof(Class, index_to_device_group_map_), 2},
      {"sharded_dim", offsetof(Class, sharded_dim_), 3},
  }));
};

template <>
struct Placement<MessageType::sharded_dim> {
  using Class = ShardedDimProto;
  static constexpr auto members = place(MessageType::sharded_dim, std::to_array<FieldPlace>({
      {"axis", offsetof(Class, axis_), 0},
      {"simple_sharding", offsetof(Class, simple_sharding_), 1},
  }));
};

template <>
struct Placement<MessageType::simple_sharded_dim> {
  using Class = SimpleShardedDimProto;
  static constexpr auto members = place(MessageType::simple_sharded_dim, std::to_array<FieldPlace>({
      {"dim_value", offsetof(Class, dim_value_), 0}, {"dim_param", offsetof(Class, dim_param_), 1},
      {"num_shards", offsetof(Class, num_shards_), 2},
  }));
};

template <>
struct Placement<MessageType::training_info> {
  using Class = TrainingInfoProto;
  static constexpr auto members = place(MessageType::training_info, std::to_array<FieldPlace>({
      {"initialization", offsetof(Class, initialization_), 0},
      {"algorithm", offsetof(Class, algorithm_), 1},
      {"initialization_binding", offsetof(Class, initialization_binding_), 2},
      {"update_binding", offsetof(Class, update_binding_), 3},
  }));
};

template <>
struct Placement<MessageType::model> {
  using Class = ModelProto;
  static constexpr auto members = place(MessageType::model, std::to_array<FieldPlace>({
      {"ir_version", offsetof(Class, ir_version_), 0},
      {"producer_name", offsetof(Class, producer_name_), 2},
      {"producer_version", offsetof(Class, producer_version_), 3},
      {"domain", offsetof(Class, domain_), 4},
      {"model_version", offsetof(Class, model_version_), 5},
      {"doc_string", offsetof(Class, doc_string_), 6}, {"graph", offsetof(Class, graph_), 7},
      {"opset_import", offsetof(Class, opset_import_), 1},
      {"metadata_props", offsetof(Class, metadata_props_), 8},
      {"training_info", offsetof(Class, training_info_), 9},
      {"functions", offsetof(Class, functions_), 10},
      {"configuration", offsetof(Class, configuration_), 11},
  }));
};

template <>
struct Placement<MessageType::device_configuration> {
  using Class = DeviceConfigurationProto;
  static constexpr auto members = place(MessageType::device_configuration, std::to_array<FieldPlace>({
      {"name", offsetof(Class, name_), 0}, {"num_devices", offsetof(Class, num_devices_), 1},
      {"device", offsetof(Class, device_), 2},
  }));
};

template <>
struct Placement<MessageType::string_string_entry> {
  using Class = StringStringEntryProto;
  static constexpr auto members = place(MessageType::string_string_entry, std::to_array<FieldPlace>({
      {"key", offsetof(Class, key_), 0}, {"value", offsetof(Class, value_), 1},
  }));
};

template <>
struct Placement<MessageType::tensor_annotation> {
  using Class = TensorAnnotation;
  static constexpr auto members = place(MessageType::tensor_annotation, std::to_array<FieldPlace>({
      {"tensor_name", offsetof(Class, tensor_name_), 0},
      {"quant_parameter_tensor_names", offsetof(Class, quant_parameter_tensor_names_), 1},
  }));
};

template <>
struct Placement<MessageType::graph> {
  using Class = GraphProto;
  static constexpr auto members = place(MessageType::graph, std::to_array<FieldPlace>({
      {"node", offsetof(Class, node_), 0}, {"name", offsetof(Class, name_), 1},
      {"initializer", offsetof(Class, initializer_), 2},
      {"doc_string", offsetof(Class, doc_string_), 4}, {"input", offsetof(Class, input_), 5},
      {"output", offsetof(Class, output_), 6}, {"value_info", offsetof(Class, value_info_), 7},
      {"quantization_annotation", offsetof(Class, quantization_annotation_), 8},
      {"sparse_initializer", offsetof(Class, sparse_initializer_), 3},
      {"metadata_props", offsetof(Class, metadata_props_), 9},
  }));
};

template <>
struct Placement<MessageType::tensor> {
  using Class = TensorProto;
  static constexpr auto members = place(MessageType::tensor, std::to_array<FieldPlace>({
      {"dims", offsetof(Class, dims_), 0}, {"data_type", offsetof(Class, data_type_), 1},
      {"segment", offsetof(Class, segment_), 2}, {"float_data", offsetof(Class, float_data_), 3},
      {"int32_data", offsetof(Class, int32_data_), 4},
      {"string_data", offsetof(Class, string_data_), 5},
      {"int64_data", offsetof(Class, int64_data_), 6}, {"name", offsetof(Class, name_), 7},
      {"raw_data", offsetof(Class, raw_data_), 9},
      {"double_data", offsetof(Class, double_data_), 12},
      {"uint64_data", offsetof(Class, uint64_data_), 13},
      {"doc_string", offsetof(Class, doc_string_), 8},
      {"external_data", offsetof(Class, external_data_), 10},
      {"data_location", offsetof(Class, data_location_), 11, 4},
      {"metadata_props", offsetof(Class, metadata_props_), 14},
  }));
};

template <>
struct Placement<MessageType::segment> {
  using Class = TensorProto_Segment;
  static constexpr auto members = place(MessageType::segment, std::to_array<FieldPlace>({
      {"begin", offsetof(Class, begin_), 0}, {"end", offsetof(Class, end_), 1},
  }));
};

template <>
struct Placement<MessageType::sparse_tensor> {
  using Class = SparseTensorProto;
  static constexpr auto members = place(MessageType::sparse_tensor, std::to_array<FieldPlace>({
      {"values", offsetof(Class, values_), 0}, {"indices", offsetof(Class, indices_), 1},
      {"dims", offsetof(Class, dims_), 2},
  }));
};

template <>
struct Placement<MessageType::tensor_shape> {
  using Class = TensorShapeProto;
  static constexpr auto members = place(MessageType::tensor_shape, std::to_array<FieldPlace>({
      {"dim", offsetof(Class, dim_), 0},
  }));
};

template <>
struct Placement<MessageType::dimension> {
  using Class = TensorShapeProto_Dimension;
  static constexpr auto members = place(MessageType::dimension, std::to_array<FieldPlace>({
      {"dim_value", offsetof(Class, dim_value_), 0}, {"dim_param", offsetof(Class, dim_param_), 1},
      {"denotation", offsetof(Class, denotation_), 2},
  }));
};

template <>
struct Placement<MessageType::type> {
  using Class = TypeProto;
  static constexpr auto members = place(MessageType::type, std::to_array<FieldPlace>({
      {"tensor_type", offsetof(Class, tensor_type_), 0},
      {"sequence_type", offsetof(Class, sequence_type_), 1},
      {"map_type", offsetof(Class, map_type_), 2}, {"denotation", offsetof(Class, denotation_), 6},
      {"opaque_type", offsetof(Class, opaque_type_), 5},
      {"sparse_tensor_type", offsetof(Class, sparse_tensor_type_), 4},
      {"optional_type", offsetof(Class, optional_type_), 3},
  }));
};

template <>
struct Placement<MessageType::tensor_type> {
  using Class = TypeProto_Tensor;
  static constexpr auto members = place(MessageType::tensor_type, std::to_array<FieldPlace>({
      {"elem_type", offsetof(Class, elem_type_), 0}, {"shape", offsetof(Class, shape_), 1},
  }));
};

template <>
struct Placement<MessageType::sequence_type> {
  using Class = TypeProto_Sequence;
  static constexpr auto members = place(MessageType::sequence_type, std::to_array<FieldPlace>({
      {"elem_type", offsetof(Class, elem_type_), 0},
  }));
};

template <>
struct Placement<MessageType::map_type> {
  using Class = TypeProto_Map;
  static constexpr auto members = place(MessageType::map_type, std::to_array<FieldPlace>({
      {"key_type", offsetof(Class, key_type_), 0}, {"value_type", offsetof(Class, value_type_), 1},
  }));
};

template <>
struct Placement<MessageType::optional_type> {
  using Class = TypeProto_Optional;
  static constexpr auto members = place(MessageType::optional_type, std::to_array<FieldPlace>({
      {"elem_type", offsetof(Class, elem_type_), 0},
  }));
};

template <>
struct Placement<MessageType::sparse_tensor_type> {
  using Class = TypeProto_SparseTensor;
  static constexpr auto members = place(MessageType::sparse_tensor_type, std::to_array<FieldPlace>({
      {"elem_type", offsetof(Class, elem_type_), 0}, {"shape", offsetof(Class, shape_), 1},
  }));
};

template <>
struct Placement<MessageType::opaque_type> {
  using Class = TypeProto_Opaque;
  static constexpr auto members = place(MessageType::opaque_type, std::to_array<FieldPlace>({
      {"domain", offsetof(Class, domain_), 0}, {"name", offsetof(Class, name_), 1},
  }));
};

template <>
struct Placement<MessageType::operator_set_id> {
  using Class = OperatorSetIdProto;
  static constexpr auto members = place(MessageType::operator_set_id, std::to_array<FieldPlace>({
      {"domain", offsetof(Class, domain_), 0}, {"version", offsetof(Class, version_), 1},
  }));
};

template <>
struct Placement<MessageType::function> {
  using Class = FunctionProto;
  static constexpr auto members = place(MessageType::function, std::to_array<FieldPlace>({
      {"name", offsetof(Class, name_), 0}, {"input", offsetof(Class, input_), 1},
      {"output", offsetof(Class, output_), 2}, {"attribute", offsetof(Class, attribute_), 3},
      {"node", offsetof(Class, node_), 5}, {"doc_string", offsetof(Class, doc_string_), 6},
      {"opset_import", offsetof(Class, opset_import_), 7}, {"domain", offsetof(Class, domain_), 8},
      {"attribute_proto", offsetof(Class, attribute_proto_), 4},
      {"value_info", offsetof(Class, value_info_), 10}, {"overload", offsetof(Class, overload_), 9},
      {"metadata_props", offsetof(Class, metadata_props_), 11},
  }));
};

template <>
struct Placement<MessageType::sequence> {
  using Class = SequenceProto;
  static constexpr auto members = place(MessageType::sequence, std::to_array<FieldPlace>({
      {"name", offsetof(Class, name_), 0}, {"elem_type", offsetof(Class, elem_type_), 1},
      {"tensor_values", offsetof(Class, tensor_values_), 2},
      {"sparse_tensor_values", offsetof(Class, sparse_tensor_values_), 3},
      {"sequence_values", offsetof(Class, sequence_values_), 4},
      {"map_values", offsetof(Class, map_values_), 5},
      {"optional_values", offsetof(Class, optional_values_), 6},
  }));
};

template <>
struct Placement<MessageType::map> {
  using Class = MapProto;
  static constexpr auto members = place(MessageType::map, std::to_array<FieldPlace>({
      {"name", offsetof(Class, name_), 0}, {"key_type", offsetof(Class, key_type_), 1},
      {"keys", offsetof(Class, keys_), 2}, {"string_keys", offsetof(Class, string_keys_), 3},
      {"values", offsetof(Class, values_), 4},
  }));
};

template <>
struct Placement<MessageType::optional> {
  using Class = OptionalProto;
  static constexpr auto members = place(MessageType::optional, std::to_array<FieldPlace>({
      {"name", offsetof(Class, name_), 0}, {"elem_type", offsetof(Class, elem_type_), 1},
      {"tensor_value", offsetof(Class, tensor_value_), 2},
      {"sparse_tensor_value", offsetof(Class, sparse_tensor_value_), 3},
      {"sequence_value", offsetof(Class, sequence_value_), 4},
      {"map_value", offsetof(Class, map_value_), 5},
      {"optional_value", offsetof(Class, optional_value_), 6},
  }));
};

template <>
struct Placement<MessageType::operator_entry> {
  using Class = OperatorProto;
  static constexpr auto members = place(MessageType::operator_entry, std::to_array<FieldPlace>({
      {"op_type", offsetof(Class, op_type_), 0},
      {"since_version", offsetof(Class, since_version_), 1},
      {"status", offsetof(Class, status_), 2, 1}, {"doc_string", offsetof(Class, doc_string_), 3},
  }));
};

template <>
struct Placement<MessageType::operator_set> {
  using Class = OperatorSetProto;
  static constexpr auto members = place(MessageType::operator_set, std::to_array<FieldPlace>({
      {"magic", offsetof(Class, magic_), 0}, {"ir_version", offsetof(Class, ir_version_), 1},
      {"ir_version_prerelease", offsetof(Class, ir_version_prerelease_), 2},
      {"domain", offsetof(Class, domain_), 4},
      {"opset_version", offsetof(Class, opset_version_), 5},
      {"doc_string", offsetof(Class, doc_string_), 6},
      {"ir_build_metadata", offsetof(Class, ir_build_metadata_), 3},
      {"operator", offsetof(Class, operator__), 7}, {"functions", offsetof(Class, functions_), 8},
  }));
};

}  // namespace onnxmap::proto::detail

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
