#pragma once

#include <cstddef>
#include <string_view>

#include "onnxmap/detail/field_spec.hpp"
#include "onnxmap/message_type.hpp"

// ONNX's schema, up to IR 14. Everything that knows a field number learns it here.
namespace onnxmap::detail {

namespace table {

using enum FieldType;
using M = MessageType;
inline constexpr Label single = Label::optional;
inline constexpr Label oneof = Label::oneof;
inline constexpr Label repeated = Label::repeated;
inline constexpr Label packed = Label::packed;
inline constexpr bool rare = true;

inline constexpr std::string_view attribute_types[] = {
    "UNDEFINED",      "FLOAT",      "INT",        "STRING",  "TENSOR", "GRAPH",
    "FLOATS",         "INTS",       "STRINGS",    "TENSORS", "GRAPHS", "SPARSE_TENSOR",
    "SPARSE_TENSORS", "TYPE_PROTO", "TYPE_PROTOS"};
inline constexpr std::string_view data_locations[] = {"DEFAULT", "EXTERNAL"};
inline constexpr std::string_view operator_statuses[] = {"EXPERIMENTAL", "STABLE"};

inline constexpr FieldSpec model[] = {
    {1, "ir_version", int64},
    {2, "producer_name", string},
    {3, "producer_version", string},
    {4, "domain", string},
    {5, "model_version", int64},
    {6, "doc_string", string},
    {7, "graph", M::graph},
    {8, "opset_import", M::operator_set_id, repeated},
    {14, "metadata_props", M::string_string_entry, repeated},
    {20, "training_info", M::training_info, repeated},
    {25, "functions", M::function, repeated},
    {26, "configuration", M::device_configuration, repeated},
};
inline constexpr FieldSpec graph[] = {
    {1, "node", M::node, repeated},
    {2, "name", string},
    {5, "initializer", M::tensor, repeated},
    {10, "doc_string", string},
    {11, "input", M::value_info, repeated},
    {12, "output", M::value_info, repeated},
    {13, "value_info", M::value_info, repeated},
    {14, "quantization_annotation", M::tensor_annotation, repeated},
    {15, "sparse_initializer", M::sparse_tensor, repeated},
    {16, "metadata_props", M::string_string_entry, repeated},
};
inline constexpr FieldSpec node[] = {
    {1, "input", string, repeated},
    {2, "output", string, repeated},
    {3, "name", string},
    {4, "op_type", string},
    {5, "attribute", M::attribute, repeated},
    {6, "doc_string", string, single, rare},
    {7, "domain", string, single, rare},
    {8, "overload", string, single, rare},
    {9, "metadata_props", M::string_string_entry, repeated},
    {10, "device_configurations", M::node_device_configuration, repeated, rare},
};
inline constexpr FieldSpec attribute[] = {
    {1, "name", string},
    {2, "f", float32, single, rare},
    {3, "i", int64},
    {4, "s", bytes, single, rare},
    {5, "t", M::tensor},
    {6, "g", M::graph, single, rare},
    {7, "floats", float32, repeated, rare},
    {8, "ints", int64, repeated},
    {9, "strings", bytes, repeated, rare},
    {10, "tensors", M::tensor, repeated, rare},
    {11, "graphs", M::graph, repeated, rare},
    {13, "doc_string", string, single, rare},
    {14, "tp", M::type, single, rare},
    {15, "type_protos", M::type, repeated, rare},
    {20, "type", attribute_types},
    {21, "ref_attr_name", string, single, rare},
    {22, "sparse_tensor", M::sparse_tensor, single, rare},
    {23, "sparse_tensors", M::sparse_tensor, repeated, rare},
};
inline constexpr FieldSpec tensor[] = {
    {1, "dims", int64, repeated},
    {2, "data_type", int32},
    {3, "segment", M::segment, single, rare},
    {4, "float_data", float32, packed, rare},
    {5, "int32_data", int32, packed, rare},
    {6, "string_data", bytes, repeated, rare},
    {7, "int64_data", int64, packed, rare},
    {8, "name", string},
    {9, "raw_data", bytes},
    {10, "double_data", float64, packed, rare},
    {11, "uint64_data", uint64, packed, rare},
    {12, "doc_string", string, single, rare},
    {13, "external_data", M::string_string_entry, repeated},
    {14, "data_location", data_locations},
    {16, "metadata_props", M::string_string_entry, repeated, rare},
};
inline constexpr FieldSpec segment[] = {
    {1, "begin", int64},
    {2, "end", int64},
};
inline constexpr FieldSpec sparse_tensor[] = {
    {1, "values", M::tensor},
    {2, "indices", M::tensor},
    {3, "dims", int64, repeated},
};
inline constexpr FieldSpec value_info[] = {
    {1, "name", string},
    {2, "type", M::type},
    {3, "doc_string", string, single, rare},
    {4, "metadata_props", M::string_string_entry, repeated, rare},
};
inline constexpr FieldSpec type[] = {
    {1, "tensor_type", M::tensor_type, oneof},
    {4, "sequence_type", M::sequence_type, oneof, rare},
    {5, "map_type", M::map_type, oneof, rare},
    {6, "denotation", string, single, rare},
    {7, "opaque_type", M::opaque_type, oneof, rare},
    {8, "sparse_tensor_type", M::sparse_tensor_type, oneof, rare},
    {9, "optional_type", M::optional_type, oneof, rare},
};
inline constexpr FieldSpec shaped_type[] = {
    {1, "elem_type", int32},
    {2, "shape", M::tensor_shape},
};
inline constexpr FieldSpec container_type[] = {
    {1, "elem_type", M::type},
};
inline constexpr FieldSpec map_type[] = {
    {1, "key_type", int32},
    {2, "value_type", M::type},
};
inline constexpr FieldSpec opaque_type[] = {
    {1, "domain", string},
    {2, "name", string},
};
inline constexpr FieldSpec tensor_shape[] = {
    {1, "dim", M::dimension, repeated},
};
inline constexpr FieldSpec dimension[] = {
    {1, "dim_value", int64, oneof},
    {2, "dim_param", string, oneof},
    {3, "denotation", string, single, rare},
};
inline constexpr FieldSpec function[] = {
    {1, "name", string},
    {4, "input", string, repeated},
    {5, "output", string, repeated},
    {6, "attribute", string, repeated},
    {7, "node", M::node, repeated},
    {8, "doc_string", string},
    {9, "opset_import", M::operator_set_id, repeated},
    {10, "domain", string},
    {11, "attribute_proto", M::attribute, repeated},
    {12, "value_info", M::value_info, repeated},
    {13, "overload", string},
    {14, "metadata_props", M::string_string_entry, repeated},
};
inline constexpr FieldSpec string_string_entry[] = {
    {1, "key", string},
    {2, "value", string},
};
inline constexpr FieldSpec operator_set_id[] = {
    {1, "domain", string},
    {2, "version", int64},
};
inline constexpr FieldSpec tensor_annotation[] = {
    {1, "tensor_name", string},
    {2, "quant_parameter_tensor_names", M::string_string_entry, repeated},
};
inline constexpr FieldSpec training_info[] = {
    {1, "initialization", M::graph},
    {2, "algorithm", M::graph},
    {3, "initialization_binding", M::string_string_entry, repeated},
    {4, "update_binding", M::string_string_entry, repeated},
};
inline constexpr FieldSpec device_configuration[] = {
    {1, "name", string},
    {2, "num_devices", int32},
    {3, "device", string, repeated},
};
inline constexpr FieldSpec node_device_configuration[] = {
    {1, "configuration_id", string},
    {2, "sharding_spec", M::sharding_spec, repeated},
    {3, "pipeline_stage", int32},
};
inline constexpr FieldSpec sharding_spec[] = {
    {1, "tensor_name", string},
    {2, "device", int64, repeated},
    {3, "index_to_device_group_map", M::int_int_list_entry, repeated},
    {4, "sharded_dim", M::sharded_dim, repeated},
};
inline constexpr FieldSpec int_int_list_entry[] = {
    {1, "key", int64},
    {2, "value", int64, repeated},
};
inline constexpr FieldSpec sharded_dim[] = {
    {1, "axis", int64},
    {2, "simple_sharding", M::simple_sharded_dim, repeated},
};
inline constexpr FieldSpec simple_sharded_dim[] = {
    {1, "dim_value", int64, oneof},
    {2, "dim_param", string, oneof},
    {3, "num_shards", int64},
};
inline constexpr FieldSpec sequence[] = {
    {1, "name", string},
    {2, "elem_type", int32},
    {3, "tensor_values", M::tensor, repeated},
    {4, "sparse_tensor_values", M::sparse_tensor, repeated},
    {5, "sequence_values", M::sequence, repeated},
    {6, "map_values", M::map, repeated},
    {7, "optional_values", M::optional, repeated},
};
inline constexpr FieldSpec map[] = {
    {1, "name", string},          {2, "key_type", int32},
    {3, "keys", int64, repeated}, {4, "string_keys", bytes, repeated},
    {5, "values", M::sequence},
};
inline constexpr FieldSpec optional[] = {
    {1, "name", string},
    {2, "elem_type", int32},
    {3, "tensor_value", M::tensor},
    {4, "sparse_tensor_value", M::sparse_tensor},
    {5, "sequence_value", M::sequence},
    {6, "map_value", M::map},
    {7, "optional_value", M::optional},
};
inline constexpr FieldSpec operator_set[] = {
    {1, "magic", string},
    {2, "ir_version", int64},
    {3, "ir_version_prerelease", string},
    {4, "domain", string},
    {5, "opset_version", int64},
    {6, "doc_string", string},
    {7, "ir_build_metadata", string},
    {8, "operator", M::operator_entry, repeated},
    {9, "functions", M::function, repeated},
};
inline constexpr FieldSpec operator_entry[] = {
    {1, "op_type", string},
    {2, "since_version", int64},
    {3, "status", operator_statuses},
    {10, "doc_string", string},
};

/// In the order of `MessageType`.
inline constexpr MessageSpec messages[] = {
    {M::model, "ModelProto", model},
    {M::graph, "GraphProto", graph},
    {M::node, "NodeProto", node},
    {M::attribute, "AttributeProto", attribute},
    {M::tensor, "TensorProto", tensor},
    {M::segment, "TensorProto.Segment", segment},
    {M::sparse_tensor, "SparseTensorProto", sparse_tensor},
    {M::value_info, "ValueInfoProto", value_info},
    {M::type, "TypeProto", type, "value"},
    {M::tensor_type, "TypeProto.Tensor", shaped_type},
    {M::sequence_type, "TypeProto.Sequence", container_type},
    {M::map_type, "TypeProto.Map", map_type},
    {M::opaque_type, "TypeProto.Opaque", opaque_type},
    {M::sparse_tensor_type, "TypeProto.SparseTensor", shaped_type},
    {M::optional_type, "TypeProto.Optional", container_type},
    {M::tensor_shape, "TensorShapeProto", tensor_shape},
    {M::dimension, "TensorShapeProto.Dimension", dimension, "value"},
    {M::function, "FunctionProto", function},
    {M::string_string_entry, "StringStringEntryProto", string_string_entry},
    {M::operator_set_id, "OperatorSetIdProto", operator_set_id},
    {M::tensor_annotation, "TensorAnnotation", tensor_annotation},
    {M::training_info, "TrainingInfoProto", training_info},
    {M::device_configuration, "DeviceConfigurationProto", device_configuration},
    {M::node_device_configuration, "NodeDeviceConfigurationProto", node_device_configuration},
    {M::sharding_spec, "ShardingSpecProto", sharding_spec},
    {M::int_int_list_entry, "IntIntListEntryProto", int_int_list_entry},
    {M::sharded_dim, "ShardedDimProto", sharded_dim},
    {M::simple_sharded_dim, "SimpleShardedDimProto", simple_sharded_dim, "dim"},
    {M::sequence, "SequenceProto", sequence},
    {M::map, "MapProto", map},
    {M::optional, "OptionalProto", optional},
    {M::operator_set, "OperatorSetProto", operator_set},
    {M::operator_entry, "OperatorProto", operator_entry},
};

}  // namespace table

inline constexpr std::size_t message_count = std::size(table::messages);
/// The most fields that any message has.
inline constexpr std::size_t max_fields = std::size(table::attribute);

constexpr const MessageSpec& spec_of(MessageType type) noexcept {
  return table::messages[static_cast<std::size_t>(type)];
}

/// A field's position in its message's row, or the row's length if there is no such field.
constexpr std::size_t index_of(MessageType type, std::string_view name) noexcept {
  const std::span<const FieldSpec> fields = spec_of(type).fields;
  std::size_t index = 0;
  while (index < fields.size() && fields[index].name != name) ++index;
  return index;
}

}  // namespace onnxmap::detail
