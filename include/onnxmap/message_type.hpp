#pragma once

#include <cstdint>

namespace onnxmap {

/// The messages of ONNX's schema. The numbers never change; new messages go at the end.
enum class MessageType : std::uint8_t {
  model,
  graph,
  node,
  attribute,
  tensor,
  segment,
  sparse_tensor,
  value_info,
  type,
  tensor_type,
  sequence_type,
  map_type,
  opaque_type,
  sparse_tensor_type,
  optional_type,
  tensor_shape,
  dimension,
  function,
  string_string_entry,
  operator_set_id,
  tensor_annotation,
  training_info,
  device_configuration,
  node_device_configuration,
  sharding_spec,
  int_int_list_entry,
  sharded_dim,
  simple_sharded_dim,
  sequence,
  map,
  optional,
  operator_set,
  operator_entry,
};

/// What one value of a field is, in protobuf's terms.
enum class FieldType : std::uint8_t {
  int32,
  int64,
  uint64,
  float32,
  float64,
  enumeration,
  string,
  bytes,
  message,
};

}  // namespace onnxmap
