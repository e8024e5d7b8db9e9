// Written by scripts/make_proto_classes.py. Do not edit.
// clang-format off
#pragma once

// The classes in the namespace of protoc's, where a program may have declared them ahead.

#ifndef ONNX_NAMESPACE
#define ONNX_NAMESPACE onnx
#endif

#include "onnxmap/proto/detail/google_names.hpp"

// If that namespace is onnxmap::proto, it has them already.
#define ONNXMAP_STARTS_WITH_onnxmap ~, 1,
#define ONNXMAP_SECOND(first, second, ...) second
#define ONNXMAP_SECOND_OF(...) ONNXMAP_SECOND(__VA_ARGS__)
#define ONNXMAP_STARTS_WITH(name) ONNXMAP_STARTS_WITH_##name
#define ONNXMAP_IS_OURS(name) ONNXMAP_SECOND_OF(ONNXMAP_STARTS_WITH(name), 0, ~)
#if !ONNXMAP_IS_OURS(ONNX_NAMESPACE)

// The tag keeps each function's symbol apart from that of protoc's function of the same name.
#ifdef __GNUC__
#define ONNXMAP_TAGGED __attribute__((abi_tag("onnxmap")))
#else
#define ONNXMAP_TAGGED
#endif

namespace ONNX_NAMESPACE {

class AttributeProto;
class ValueInfoProto;
class NodeProto;
class IntIntListEntryProto;
class NodeDeviceConfigurationProto;
class ShardingSpecProto;
class ShardedDimProto;
class SimpleShardedDimProto;
class TrainingInfoProto;
class ModelProto;
class DeviceConfigurationProto;
class StringStringEntryProto;
class TensorAnnotation;
class GraphProto;
class TensorProto;
class TensorProto_Segment;
class SparseTensorProto;
class TensorShapeProto;
class TensorShapeProto_Dimension;
class TypeProto;
class TypeProto_Tensor;
class TypeProto_Sequence;
class TypeProto_Map;
class TypeProto_Optional;
class TypeProto_SparseTensor;
class TypeProto_Opaque;
class OperatorSetIdProto;
class FunctionProto;
class SequenceProto;
class MapProto;
class OptionalProto;
class OperatorProto;
class OperatorSetProto;

enum Version : int {
  _START_VERSION = 0,
  IR_VERSION_2017_10_10 = 1,
  IR_VERSION_2017_10_30 = 2,
  IR_VERSION_2017_11_3 = 3,
  IR_VERSION_2019_1_22 = 4,
  IR_VERSION_2019_3_18 = 5,
  IR_VERSION_2019_9_19 = 6,
  IR_VERSION_2020_5_8 = 7,
  IR_VERSION_2021_7_30 = 8,
  IR_VERSION_2023_5_5 = 9,
  IR_VERSION_2024_3_25 = 10,
  IR_VERSION_2025_05_12 = 11,
  IR_VERSION_2025_08_26 = 12,
  IR_VERSION_2025_11_06 = 13,
  IR_VERSION = 14,
};
constexpr Version Version_MIN = _START_VERSION;
constexpr Version Version_MAX = IR_VERSION;
constexpr int Version_ARRAYSIZE = 15;

ONNXMAP_TAGGED inline const ::onnxmap::proto::EnumDescriptor* Version_descriptor() {
  return ::onnxmap::proto::detail::enum_descriptor(0);
}
ONNXMAP_TAGGED inline bool Version_IsValid(int value) { return value >= 0 && value < 15; }
/// Empty for a number that has no name.
template <class Number>
ONNXMAP_TAGGED const std::string& Version_Name(Number value) {
  return ::onnxmap::proto::detail::name_in(Version_descriptor(), static_cast<int>(value));
}
ONNXMAP_TAGGED inline bool Version_Parse(const std::string& name, Version* value) {
  return ::onnxmap::proto::detail::parse_in(Version_descriptor(), name, value);
}

enum OperatorStatus : int {
  EXPERIMENTAL = 0,
  STABLE = 1,
};
constexpr OperatorStatus OperatorStatus_MIN = EXPERIMENTAL;
constexpr OperatorStatus OperatorStatus_MAX = STABLE;
constexpr int OperatorStatus_ARRAYSIZE = 2;

ONNXMAP_TAGGED inline const ::onnxmap::proto::EnumDescriptor* OperatorStatus_descriptor() {
  return ::onnxmap::proto::detail::enum_descriptor(1);
}
ONNXMAP_TAGGED inline bool OperatorStatus_IsValid(int value) { return value >= 0 && value < 2; }
/// Empty for a number that has no name.
template <class Number>
ONNXMAP_TAGGED const std::string& OperatorStatus_Name(Number value) {
  return ::onnxmap::proto::detail::name_in(OperatorStatus_descriptor(), static_cast<int>(value));
}
ONNXMAP_TAGGED inline bool OperatorStatus_Parse(const std::string& name, OperatorStatus* value) {
  return ::onnxmap::proto::detail::parse_in(OperatorStatus_descriptor(), name, value);
}

enum AttributeProto_AttributeType : int {
  AttributeProto_AttributeType_UNDEFINED = 0,
  AttributeProto_AttributeType_FLOAT = 1,
  AttributeProto_AttributeType_INT = 2,
  AttributeProto_AttributeType_STRING = 3,
  AttributeProto_AttributeType_TENSOR = 4,
  AttributeProto_AttributeType_GRAPH = 5,
  AttributeProto_AttributeType_FLOATS = 6,
  AttributeProto_AttributeType_INTS = 7,
  AttributeProto_AttributeType_STRINGS = 8,
  AttributeProto_AttributeType_TENSORS = 9,
  AttributeProto_AttributeType_GRAPHS = 10,
  AttributeProto_AttributeType_SPARSE_TENSOR = 11,
  AttributeProto_AttributeType_SPARSE_TENSORS = 12,
  AttributeProto_AttributeType_TYPE_PROTO = 13,
  AttributeProto_AttributeType_TYPE_PROTOS = 14,
};
constexpr AttributeProto_AttributeType AttributeProto_AttributeType_AttributeType_MIN = AttributeProto_AttributeType_UNDEFINED;
constexpr AttributeProto_AttributeType AttributeProto_AttributeType_AttributeType_MAX = AttributeProto_AttributeType_TYPE_PROTOS;
constexpr int AttributeProto_AttributeType_AttributeType_ARRAYSIZE = 15;

ONNXMAP_TAGGED inline const ::onnxmap::proto::EnumDescriptor* AttributeProto_AttributeType_descriptor() {
  return ::onnxmap::proto::detail::enum_descriptor(2);
}
ONNXMAP_TAGGED inline bool AttributeProto_AttributeType_IsValid(int value) { return value >= 0 && value < 15; }
/// Empty for a number that has no name.
template <class Number>
ONNXMAP_TAGGED const std::string& AttributeProto_AttributeType_Name(Number value) {
  return ::onnxmap::proto::detail::name_in(AttributeProto_AttributeType_descriptor(), static_cast<int>(value));
}
ONNXMAP_TAGGED inline bool AttributeProto_AttributeType_Parse(const std::string& name, AttributeProto_AttributeType* value) {
  return ::onnxmap::proto::detail::parse_in(AttributeProto_AttributeType_descriptor(), name, value);
}

enum TensorProto_DataType : int {
  TensorProto_DataType_UNDEFINED = 0,
  TensorProto_DataType_FLOAT = 1,
  TensorProto_DataType_UINT8 = 2,
  TensorProto_DataType_INT8 = 3,
  TensorProto_DataType_UINT16 = 4,
  TensorProto_DataType_INT16 = 5,
  TensorProto_DataType_INT32 = 6,
  TensorProto_DataType_INT64 = 7,
  TensorProto_DataType_STRING = 8,
  TensorProto_DataType_BOOL = 9,
  TensorProto_DataType_FLOAT16 = 10,
  TensorProto_DataType_DOUBLE = 11,
  TensorProto_DataType_UINT32 = 12,
  TensorProto_DataType_UINT64 = 13,
  TensorProto_DataType_COMPLEX64 = 14,
  TensorProto_DataType_COMPLEX128 = 15,
  TensorProto_DataType_BFLOAT16 = 16,
  TensorProto_DataType_FLOAT8E4M3FN = 17,
  TensorProto_DataType_FLOAT8E4M3FNUZ = 18,
  TensorProto_DataType_FLOAT8E5M2 = 19,
  TensorProto_DataType_FLOAT8E5M2FNUZ = 20,
  TensorProto_DataType_UINT4 = 21,
  TensorProto_DataType_INT4 = 22,
  TensorProto_DataType_FLOAT4E2M1 = 23,
  TensorProto_DataType_FLOAT8E8M0 = 24,
  TensorProto_DataType_UINT2 = 25,
  TensorProto_DataType_INT2 = 26,
  TensorProto_DataType_FLOAT6E2M3 = 27,
  TensorProto_DataType_FLOAT6E3M2 = 28,
};
constexpr TensorProto_DataType TensorProto_DataType_DataType_MIN = TensorProto_DataType_UNDEFINED;
constexpr TensorProto_DataType TensorProto_DataType_DataType_MAX = TensorProto_DataType_FLOAT6E3M2;
constexpr int TensorProto_DataType_DataType_ARRAYSIZE = 29;

ONNXMAP_TAGGED inline const ::onnxmap::proto::EnumDescriptor* TensorProto_DataType_descriptor() {
  return ::onnxmap::proto::detail::enum_descriptor(3);
}
ONNXMAP_TAGGED inline bool TensorProto_DataType_IsValid(int value) { return value >= 0 && value < 29; }
/// Empty for a number that has no name.
template <class Number>
ONNXMAP_TAGGED const std::string& TensorProto_DataType_Name(Number value) {
  return ::onnxmap::proto::detail::name_in(TensorProto_DataType_descriptor(), static_cast<int>(value));
}
ONNXMAP_TAGGED inline bool TensorProto_DataType_Parse(const std::string& name, TensorProto_DataType* value) {
  return ::onnxmap::proto::detail::parse_in(TensorProto_DataType_descriptor(), name, value);
}

enum TensorProto_DataLocation : int {
  TensorProto_DataLocation_DEFAULT = 0,
  TensorProto_DataLocation_EXTERNAL = 1,
};
constexpr TensorProto_DataLocation TensorProto_DataLocation_DataLocation_MIN = TensorProto_DataLocation_DEFAULT;
constexpr TensorProto_DataLocation TensorProto_DataLocation_DataLocation_MAX = TensorProto_DataLocation_EXTERNAL;
constexpr int TensorProto_DataLocation_DataLocation_ARRAYSIZE = 2;

ONNXMAP_TAGGED inline const ::onnxmap::proto::EnumDescriptor* TensorProto_DataLocation_descriptor() {
  return ::onnxmap::proto::detail::enum_descriptor(4);
}
ONNXMAP_TAGGED inline bool TensorProto_DataLocation_IsValid(int value) { return value >= 0 && value < 2; }
/// Empty for a number that has no name.
template <class Number>
ONNXMAP_TAGGED const std::string& TensorProto_DataLocation_Name(Number value) {
  return ::onnxmap::proto::detail::name_in(TensorProto_DataLocation_descriptor(), static_cast<int>(value));
}
ONNXMAP_TAGGED inline bool TensorProto_DataLocation_Parse(const std::string& name, TensorProto_DataLocation* value) {
  return ::onnxmap::proto::detail::parse_in(TensorProto_DataLocation_descriptor(), name, value);
}

enum SequenceProto_DataType : int {
  SequenceProto_DataType_UNDEFINED = 0,
  SequenceProto_DataType_TENSOR = 1,
  SequenceProto_DataType_SPARSE_TENSOR = 2,
  SequenceProto_DataType_SEQUENCE = 3,
  SequenceProto_DataType_MAP = 4,
  SequenceProto_DataType_OPTIONAL = 5,
};
constexpr SequenceProto_DataType SequenceProto_DataType_DataType_MIN = SequenceProto_DataType_UNDEFINED;
constexpr SequenceProto_DataType SequenceProto_DataType_DataType_MAX = SequenceProto_DataType_OPTIONAL;
constexpr int SequenceProto_DataType_DataType_ARRAYSIZE = 6;

ONNXMAP_TAGGED inline const ::onnxmap::proto::EnumDescriptor* SequenceProto_DataType_descriptor() {
  return ::onnxmap::proto::detail::enum_descriptor(5);
}
ONNXMAP_TAGGED inline bool SequenceProto_DataType_IsValid(int value) { return value >= 0 && value < 6; }
/// Empty for a number that has no name.
template <class Number>
ONNXMAP_TAGGED const std::string& SequenceProto_DataType_Name(Number value) {
  return ::onnxmap::proto::detail::name_in(SequenceProto_DataType_descriptor(), static_cast<int>(value));
}
ONNXMAP_TAGGED inline bool SequenceProto_DataType_Parse(const std::string& name, SequenceProto_DataType* value) {
  return ::onnxmap::proto::detail::parse_in(SequenceProto_DataType_descriptor(), name, value);
}

enum OptionalProto_DataType : int {
  OptionalProto_DataType_UNDEFINED = 0,
  OptionalProto_DataType_TENSOR = 1,
  OptionalProto_DataType_SPARSE_TENSOR = 2,
  OptionalProto_DataType_SEQUENCE = 3,
  OptionalProto_DataType_MAP = 4,
  OptionalProto_DataType_OPTIONAL = 5,
};
constexpr OptionalProto_DataType OptionalProto_DataType_DataType_MIN = OptionalProto_DataType_UNDEFINED;
constexpr OptionalProto_DataType OptionalProto_DataType_DataType_MAX = OptionalProto_DataType_OPTIONAL;
constexpr int OptionalProto_DataType_DataType_ARRAYSIZE = 6;

ONNXMAP_TAGGED inline const ::onnxmap::proto::EnumDescriptor* OptionalProto_DataType_descriptor() {
  return ::onnxmap::proto::detail::enum_descriptor(6);
}
ONNXMAP_TAGGED inline bool OptionalProto_DataType_IsValid(int value) { return value >= 0 && value < 6; }
/// Empty for a number that has no name.
template <class Number>
ONNXMAP_TAGGED const std::string& OptionalProto_DataType_Name(Number value) {
  return ::onnxmap::proto::detail::name_in(OptionalProto_DataType_descriptor(), static_cast<int>(value));
}
ONNXMAP_TAGGED inline bool OptionalProto_DataType_Parse(const std::string& name, OptionalProto_DataType* value) {
  return ::onnxmap::proto::detail::parse_in(OptionalProto_DataType_descriptor(), name, value);
}

class AttributeProto final : public ::onnxmap::proto::detail::AttributeProto_AttributeType_Nested<AttributeProto_AttributeType, ::onnxmap::proto::AttributeProto> {
  using Fields = ::onnxmap::proto::AttributeProto;

 public:
  ONNXMAP_TAGGED AttributeProto() = default;
  ONNXMAP_TAGGED AttributeProto(const AttributeProto&) = default;
  ONNXMAP_TAGGED AttributeProto(AttributeProto&&) = default;
  ONNXMAP_TAGGED AttributeProto& operator=(const AttributeProto&) = default;
  ONNXMAP_TAGGED AttributeProto& operator=(AttributeProto&&) = default;
  ONNXMAP_TAGGED ~AttributeProto() = default;
  ONNXMAP_TAGGED static const AttributeProto& default_instance() { return *::onnxmap::proto::detail::as<AttributeProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED AttributeProto* New(::onnxmap::proto::Arena* = nullptr) const { return new AttributeProto; }
  ONNXMAP_TAGGED const TensorProto& t() const { return *::onnxmap::proto::detail::as<TensorProto>(&Fields::t()); }
  ONNXMAP_TAGGED TensorProto* mutable_t() { return ::onnxmap::proto::detail::as<TensorProto>(Fields::mutable_t()); }
  ONNXMAP_TAGGED TensorProto* release_t() { return ::onnxmap::proto::detail::as<TensorProto>(Fields::release_t()); }
  ONNXMAP_TAGGED const GraphProto& g() const { return *::onnxmap::proto::detail::as<GraphProto>(&Fields::g()); }
  ONNXMAP_TAGGED GraphProto* mutable_g() { return ::onnxmap::proto::detail::as<GraphProto>(Fields::mutable_g()); }
  ONNXMAP_TAGGED GraphProto* release_g() { return ::onnxmap::proto::detail::as<GraphProto>(Fields::release_g()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<TensorProto>& tensors() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<TensorProto>>(&Fields::tensors()); }
  ONNXMAP_TAGGED const TensorProto& tensors(int index) const { return *::onnxmap::proto::detail::as<TensorProto>(&Fields::tensors(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<TensorProto>* mutable_tensors() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<TensorProto>>(Fields::mutable_tensors()); }
  ONNXMAP_TAGGED TensorProto* mutable_tensors(int index) { return ::onnxmap::proto::detail::as<TensorProto>(Fields::mutable_tensors(index)); }
  ONNXMAP_TAGGED TensorProto* add_tensors() { return ::onnxmap::proto::detail::as<TensorProto>(Fields::add_tensors()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<GraphProto>& graphs() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<GraphProto>>(&Fields::graphs()); }
  ONNXMAP_TAGGED const GraphProto& graphs(int index) const { return *::onnxmap::proto::detail::as<GraphProto>(&Fields::graphs(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<GraphProto>* mutable_graphs() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<GraphProto>>(Fields::mutable_graphs()); }
  ONNXMAP_TAGGED GraphProto* mutable_graphs(int index) { return ::onnxmap::proto::detail::as<GraphProto>(Fields::mutable_graphs(index)); }
  ONNXMAP_TAGGED GraphProto* add_graphs() { return ::onnxmap::proto::detail::as<GraphProto>(Fields::add_graphs()); }
  ONNXMAP_TAGGED const TypeProto& tp() const { return *::onnxmap::proto::detail::as<TypeProto>(&Fields::tp()); }
  ONNXMAP_TAGGED TypeProto* mutable_tp() { return ::onnxmap::proto::detail::as<TypeProto>(Fields::mutable_tp()); }
  ONNXMAP_TAGGED TypeProto* release_tp() { return ::onnxmap::proto::detail::as<TypeProto>(Fields::release_tp()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<TypeProto>& type_protos() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<TypeProto>>(&Fields::type_protos()); }
  ONNXMAP_TAGGED const TypeProto& type_protos(int index) const { return *::onnxmap::proto::detail::as<TypeProto>(&Fields::type_protos(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<TypeProto>* mutable_type_protos() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<TypeProto>>(Fields::mutable_type_protos()); }
  ONNXMAP_TAGGED TypeProto* mutable_type_protos(int index) { return ::onnxmap::proto::detail::as<TypeProto>(Fields::mutable_type_protos(index)); }
  ONNXMAP_TAGGED TypeProto* add_type_protos() { return ::onnxmap::proto::detail::as<TypeProto>(Fields::add_type_protos()); }
  ONNXMAP_TAGGED AttributeProto_AttributeType type() const { return static_cast<AttributeProto_AttributeType>(Fields::type()); }
  ONNXMAP_TAGGED void set_type(AttributeProto_AttributeType value) { Fields::set_type(static_cast<::onnxmap::proto::AttributeProto_AttributeType>(value)); }
  ONNXMAP_TAGGED const SparseTensorProto& sparse_tensor() const { return *::onnxmap::proto::detail::as<SparseTensorProto>(&Fields::sparse_tensor()); }
  ONNXMAP_TAGGED SparseTensorProto* mutable_sparse_tensor() { return ::onnxmap::proto::detail::as<SparseTensorProto>(Fields::mutable_sparse_tensor()); }
  ONNXMAP_TAGGED SparseTensorProto* release_sparse_tensor() { return ::onnxmap::proto::detail::as<SparseTensorProto>(Fields::release_sparse_tensor()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<SparseTensorProto>& sparse_tensors() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<SparseTensorProto>>(&Fields::sparse_tensors()); }
  ONNXMAP_TAGGED const SparseTensorProto& sparse_tensors(int index) const { return *::onnxmap::proto::detail::as<SparseTensorProto>(&Fields::sparse_tensors(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<SparseTensorProto>* mutable_sparse_tensors() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<SparseTensorProto>>(Fields::mutable_sparse_tensors()); }
  ONNXMAP_TAGGED SparseTensorProto* mutable_sparse_tensors(int index) { return ::onnxmap::proto::detail::as<SparseTensorProto>(Fields::mutable_sparse_tensors(index)); }
  ONNXMAP_TAGGED SparseTensorProto* add_sparse_tensors() { return ::onnxmap::proto::detail::as<SparseTensorProto>(Fields::add_sparse_tensors()); }
};

class ValueInfoProto final : public ::onnxmap::proto::ValueInfoProto {
  using Fields = ::onnxmap::proto::ValueInfoProto;

 public:
  ONNXMAP_TAGGED ValueInfoProto() = default;
  ONNXMAP_TAGGED ValueInfoProto(const ValueInfoProto&) = default;
  ONNXMAP_TAGGED ValueInfoProto(ValueInfoProto&&) = default;
  ONNXMAP_TAGGED ValueInfoProto& operator=(const ValueInfoProto&) = default;
  ONNXMAP_TAGGED ValueInfoProto& operator=(ValueInfoProto&&) = default;
  ONNXMAP_TAGGED ~ValueInfoProto() = default;
  ONNXMAP_TAGGED static const ValueInfoProto& default_instance() { return *::onnxmap::proto::detail::as<ValueInfoProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED ValueInfoProto* New(::onnxmap::proto::Arena* = nullptr) const { return new ValueInfoProto; }
  ONNXMAP_TAGGED const TypeProto& type() const { return *::onnxmap::proto::detail::as<TypeProto>(&Fields::type()); }
  ONNXMAP_TAGGED TypeProto* mutable_type() { return ::onnxmap::proto::detail::as<TypeProto>(Fields::mutable_type()); }
  ONNXMAP_TAGGED TypeProto* release_type() { return ::onnxmap::proto::detail::as<TypeProto>(Fields::release_type()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>& metadata_props() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(&Fields::metadata_props()); }
  ONNXMAP_TAGGED const StringStringEntryProto& metadata_props(int index) const { return *::onnxmap::proto::detail::as<StringStringEntryProto>(&Fields::metadata_props(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>* mutable_metadata_props() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(Fields::mutable_metadata_props()); }
  ONNXMAP_TAGGED StringStringEntryProto* mutable_metadata_props(int index) { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::mutable_metadata_props(index)); }
  ONNXMAP_TAGGED StringStringEntryProto* add_metadata_props() { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::add_metadata_props()); }
};

class NodeProto final : public ::onnxmap::proto::NodeProto {
  using Fields = ::onnxmap::proto::NodeProto;

 public:
  ONNXMAP_TAGGED NodeProto() = default;
  ONNXMAP_TAGGED NodeProto(const NodeProto&) = default;
  ONNXMAP_TAGGED NodeProto(NodeProto&&) = default;
  ONNXMAP_TAGGED NodeProto& operator=(const NodeProto&) = default;
  ONNXMAP_TAGGED NodeProto& operator=(NodeProto&&) = default;
  ONNXMAP_TAGGED ~NodeProto() = default;
  ONNXMAP_TAGGED static const NodeProto& default_instance() { return *::onnxmap::proto::detail::as<NodeProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED NodeProto* New(::onnxmap::proto::Arena* = nullptr) const { return new NodeProto; }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<AttributeProto>& attribute() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<AttributeProto>>(&Fields::attribute()); }
  ONNXMAP_TAGGED const AttributeProto& attribute(int index) const { return *::onnxmap::proto::detail::as<AttributeProto>(&Fields::attribute(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<AttributeProto>* mutable_attribute() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<AttributeProto>>(Fields::mutable_attribute()); }
  ONNXMAP_TAGGED AttributeProto* mutable_attribute(int index) { return ::onnxmap::proto::detail::as<AttributeProto>(Fields::mutable_attribute(index)); }
  ONNXMAP_TAGGED AttributeProto* add_attribute() { return ::onnxmap::proto::detail::as<AttributeProto>(Fields::add_attribute()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>& metadata_props() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(&Fields::metadata_props()); }
  ONNXMAP_TAGGED const StringStringEntryProto& metadata_props(int index) const { return *::onnxmap::proto::detail::as<StringStringEntryProto>(&Fields::metadata_props(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>* mutable_metadata_props() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(Fields::mutable_metadata_props()); }
  ONNXMAP_TAGGED StringStringEntryProto* mutable_metadata_props(int index) { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::mutable_metadata_props(index)); }
  ONNXMAP_TAGGED StringStringEntryProto* add_metadata_props() { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::add_metadata_props()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<NodeDeviceConfigurationProto>& device_configurations() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<NodeDeviceConfigurationProto>>(&Fields::device_configurations()); }
  ONNXMAP_TAGGED const NodeDeviceConfigurationProto& device_configurations(int index) const { return *::onnxmap::proto::detail::as<NodeDeviceConfigurationProto>(&Fields::device_configurations(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<NodeDeviceConfigurationProto>* mutable_device_configurations() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<NodeDeviceConfigurationProto>>(Fields::mutable_device_configurations()); }
  ONNXMAP_TAGGED NodeDeviceConfigurationProto* mutable_device_configurations(int index) { return ::onnxmap::proto::detail::as<NodeDeviceConfigurationProto>(Fields::mutable_device_configurations(index)); }
  ONNXMAP_TAGGED NodeDeviceConfigurationProto* add_device_configurations() { return ::onnxmap::proto::detail::as<NodeDeviceConfigurationProto>(Fields::add_device_configurations()); }
};

class IntIntListEntryProto final : public ::onnxmap::proto::IntIntListEntryProto {
  using Fields = ::onnxmap::proto::IntIntListEntryProto;

 public:
  ONNXMAP_TAGGED IntIntListEntryProto() = default;
  ONNXMAP_TAGGED IntIntListEntryProto(const IntIntListEntryProto&) = default;
  ONNXMAP_TAGGED IntIntListEntryProto(IntIntListEntryProto&&) = default;
  ONNXMAP_TAGGED IntIntListEntryProto& operator=(const IntIntListEntryProto&) = default;
  ONNXMAP_TAGGED IntIntListEntryProto& operator=(IntIntListEntryProto&&) = default;
  ONNXMAP_TAGGED ~IntIntListEntryProto() = default;
  ONNXMAP_TAGGED static const IntIntListEntryProto& default_instance() { return *::onnxmap::proto::detail::as<IntIntListEntryProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED IntIntListEntryProto* New(::onnxmap::proto::Arena* = nullptr) const { return new IntIntListEntryProto; }
};

class NodeDeviceConfigurationProto final : public ::onnxmap::proto::NodeDeviceConfigurationProto {
  using Fields = ::onnxmap::proto::NodeDeviceConfigurationProto;

 public:
  ONNXMAP_TAGGED NodeDeviceConfigurationProto() = default;
  ONNXMAP_TAGGED NodeDeviceConfigurationProto(const NodeDeviceConfigurationProto&) = default;
  ONNXMAP_TAGGED NodeDeviceConfigurationProto(NodeDeviceConfigurationProto&&) = default;
  ONNXMAP_TAGGED NodeDeviceConfigurationProto& operator=(const NodeDeviceConfigurationProto&) = default;
  ONNXMAP_TAGGED NodeDeviceConfigurationProto& operator=(NodeDeviceConfigurationProto&&) = default;
  ONNXMAP_TAGGED ~NodeDeviceConfigurationProto() = default;
  ONNXMAP_TAGGED static const NodeDeviceConfigurationProto& default_instance() { return *::onnxmap::proto::detail::as<NodeDeviceConfigurationProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED NodeDeviceConfigurationProto* New(::onnxmap::proto::Arena* = nullptr) const { return new NodeDeviceConfigurationProto; }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<ShardingSpecProto>& sharding_spec() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<ShardingSpecProto>>(&Fields::sharding_spec()); }
  ONNXMAP_TAGGED const ShardingSpecProto& sharding_spec(int index) const { return *::onnxmap::proto::detail::as<ShardingSpecProto>(&Fields::sharding_spec(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<ShardingSpecProto>* mutable_sharding_spec() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<ShardingSpecProto>>(Fields::mutable_sharding_spec()); }
  ONNXMAP_TAGGED ShardingSpecProto* mutable_sharding_spec(int index) { return ::onnxmap::proto::detail::as<ShardingSpecProto>(Fields::mutable_sharding_spec(index)); }
  ONNXMAP_TAGGED ShardingSpecProto* add_sharding_spec() { return ::onnxmap::proto::detail::as<ShardingSpecProto>(Fields::add_sharding_spec()); }
};

class ShardingSpecProto final : public ::onnxmap::proto::ShardingSpecProto {
  using Fields = ::onnxmap::proto::ShardingSpecProto;

 public:
  ONNXMAP_TAGGED ShardingSpecProto() = default;
  ONNXMAP_TAGGED ShardingSpecProto(const ShardingSpecProto&) = default;
  ONNXMAP_TAGGED ShardingSpecProto(ShardingSpecProto&&) = default;
  ONNXMAP_TAGGED ShardingSpecProto& operator=(const ShardingSpecProto&) = default;
  ONNXMAP_TAGGED ShardingSpecProto& operator=(ShardingSpecProto&&) = default;
  ONNXMAP_TAGGED ~ShardingSpecProto() = default;
  ONNXMAP_TAGGED static const ShardingSpecProto& default_instance() { return *::onnxmap::proto::detail::as<ShardingSpecProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED ShardingSpecProto* New(::onnxmap::proto::Arena* = nullptr) const { return new ShardingSpecProto; }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<IntIntListEntryProto>& index_to_device_group_map() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<IntIntListEntryProto>>(&Fields::index_to_device_group_map()); }
  ONNXMAP_TAGGED const IntIntListEntryProto& index_to_device_group_map(int index) const { return *::onnxmap::proto::detail::as<IntIntListEntryProto>(&Fields::index_to_device_group_map(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<IntIntListEntryProto>* mutable_index_to_device_group_map() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<IntIntListEntryProto>>(Fields::mutable_index_to_device_group_map()); }
  ONNXMAP_TAGGED IntIntListEntryProto* mutable_index_to_device_group_map(int index) { return ::onnxmap::proto::detail::as<IntIntListEntryProto>(Fields::mutable_index_to_device_group_map(index)); }
  ONNXMAP_TAGGED IntIntListEntryProto* add_index_to_device_group_map() { return ::onnxmap::proto::detail::as<IntIntListEntryProto>(Fields::add_index_to_device_group_map()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<ShardedDimProto>& sharded_dim() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<ShardedDimProto>>(&Fields::sharded_dim()); }
  ONNXMAP_TAGGED const ShardedDimProto& sharded_dim(int index) const { return *::onnxmap::proto::detail::as<ShardedDimProto>(&Fields::sharded_dim(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<ShardedDimProto>* mutable_sharded_dim() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<ShardedDimProto>>(Fields::mutable_sharded_dim()); }
  ONNXMAP_TAGGED ShardedDimProto* mutable_sharded_dim(int index) { return ::onnxmap::proto::detail::as<ShardedDimProto>(Fields::mutable_sharded_dim(index)); }
  ONNXMAP_TAGGED ShardedDimProto* add_sharded_dim() { return ::onnxmap::proto::detail::as<ShardedDimProto>(Fields::add_sharded_dim()); }
};

class ShardedDimProto final : public ::onnxmap::proto::ShardedDimProto {
  using Fields = ::onnxmap::proto::ShardedDimProto;

 public:
  ONNXMAP_TAGGED ShardedDimProto() = default;
  ONNXMAP_TAGGED ShardedDimProto(const ShardedDimProto&) = default;
  ONNXMAP_TAGGED ShardedDimProto(ShardedDimProto&&) = default;
  ONNXMAP_TAGGED ShardedDimProto& operator=(const ShardedDimProto&) = default;
  ONNXMAP_TAGGED ShardedDimProto& operator=(ShardedDimProto&&) = default;
  ONNXMAP_TAGGED ~ShardedDimProto() = default;
  ONNXMAP_TAGGED static const ShardedDimProto& default_instance() { return *::onnxmap::proto::detail::as<ShardedDimProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED ShardedDimProto* New(::onnxmap::proto::Arena* = nullptr) const { return new ShardedDimProto; }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<SimpleShardedDimProto>& simple_sharding() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<SimpleShardedDimProto>>(&Fields::simple_sharding()); }
  ONNXMAP_TAGGED const SimpleShardedDimProto& simple_sharding(int index) const { return *::onnxmap::proto::detail::as<SimpleShardedDimProto>(&Fields::simple_sharding(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<SimpleShardedDimProto>* mutable_simple_sharding() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<SimpleShardedDimProto>>(Fields::mutable_simple_sharding()); }
  ONNXMAP_TAGGED SimpleShardedDimProto* mutable_simple_sharding(int index) { return ::onnxmap::proto::detail::as<SimpleShardedDimProto>(Fields::mutable_simple_sharding(index)); }
  ONNXMAP_TAGGED SimpleShardedDimProto* add_simple_sharding() { return ::onnxmap::proto::detail::as<SimpleShardedDimProto>(Fields::add_simple_sharding()); }
};

class SimpleShardedDimProto final : public ::onnxmap::proto::SimpleShardedDimProto {
  using Fields = ::onnxmap::proto::SimpleShardedDimProto;

 public:
  ONNXMAP_TAGGED SimpleShardedDimProto() = default;
  ONNXMAP_TAGGED SimpleShardedDimProto(const SimpleShardedDimProto&) = default;
  ONNXMAP_TAGGED SimpleShardedDimProto(SimpleShardedDimProto&&) = default;
  ONNXMAP_TAGGED SimpleShardedDimProto& operator=(const SimpleShardedDimProto&) = default;
  ONNXMAP_TAGGED SimpleShardedDimProto& operator=(SimpleShardedDimProto&&) = default;
  ONNXMAP_TAGGED ~SimpleShardedDimProto() = default;
  ONNXMAP_TAGGED static const SimpleShardedDimProto& default_instance() { return *::onnxmap::proto::detail::as<SimpleShardedDimProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED SimpleShardedDimProto* New(::onnxmap::proto::Arena* = nullptr) const { return new SimpleShardedDimProto; }
};

class TrainingInfoProto final : public ::onnxmap::proto::TrainingInfoProto {
  using Fields = ::onnxmap::proto::TrainingInfoProto;

 public:
  ONNXMAP_TAGGED TrainingInfoProto() = default;
  ONNXMAP_TAGGED TrainingInfoProto(const TrainingInfoProto&) = default;
  ONNXMAP_TAGGED TrainingInfoProto(TrainingInfoProto&&) = default;
  ONNXMAP_TAGGED TrainingInfoProto& operator=(const TrainingInfoProto&) = default;
  ONNXMAP_TAGGED TrainingInfoProto& operator=(TrainingInfoProto&&) = default;
  ONNXMAP_TAGGED ~TrainingInfoProto() = default;
  ONNXMAP_TAGGED static const TrainingInfoProto& default_instance() { return *::onnxmap::proto::detail::as<TrainingInfoProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED TrainingInfoProto* New(::onnxmap::proto::Arena* = nullptr) const { return new TrainingInfoProto; }
  ONNXMAP_TAGGED const GraphProto& initialization() const { return *::onnxmap::proto::detail::as<GraphProto>(&Fields::initialization()); }
  ONNXMAP_TAGGED GraphProto* mutable_initialization() { return ::onnxmap::proto::detail::as<GraphProto>(Fields::mutable_initialization()); }
  ONNXMAP_TAGGED GraphProto* release_initialization() { return ::onnxmap::proto::detail::as<GraphProto>(Fields::release_initialization()); }
  ONNXMAP_TAGGED const GraphProto& algorithm() const { return *::onnxmap::proto::detail::as<GraphProto>(&Fields::algorithm()); }
  ONNXMAP_TAGGED GraphProto* mutable_algorithm() { return ::onnxmap::proto::detail::as<GraphProto>(Fields::mutable_algorithm()); }
  ONNXMAP_TAGGED GraphProto* release_algorithm() { return ::onnxmap::proto::detail::as<GraphProto>(Fields::release_algorithm()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>& initialization_binding() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(&Fields::initialization_binding()); }
  ONNXMAP_TAGGED const StringStringEntryProto& initialization_binding(int index) const { return *::onnxmap::proto::detail::as<StringStringEntryProto>(&Fields::initialization_binding(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>* mutable_initialization_binding() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(Fields::mutable_initialization_binding()); }
  ONNXMAP_TAGGED StringStringEntryProto* mutable_initialization_binding(int index) { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::mutable_initialization_binding(index)); }
  ONNXMAP_TAGGED StringStringEntryProto* add_initialization_binding() { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::add_initialization_binding()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>& update_binding() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(&Fields::update_binding()); }
  ONNXMAP_TAGGED const StringStringEntryProto& update_binding(int index) const { return *::onnxmap::proto::detail::as<StringStringEntryProto>(&Fields::update_binding(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>* mutable_update_binding() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(Fields::mutable_update_binding()); }
  ONNXMAP_TAGGED StringStringEntryProto* mutable_update_binding(int index) { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::mutable_update_binding(index)); }
  ONNXMAP_TAGGED StringStringEntryProto* add_update_binding() { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::add_update_binding()); }
};

class ModelProto final : public ::onnxmap::proto::ModelProto {
  using Fields = ::onnxmap::proto::ModelProto;

 public:
  ONNXMAP_TAGGED ModelProto() = default;
  ONNXMAP_TAGGED ModelProto(const ModelProto&) = default;
  ONNXMAP_TAGGED ModelProto(ModelProto&&) = default;
  ONNXMAP_TAGGED ModelProto& operator=(const ModelProto&) = default;
  ONNXMAP_TAGGED ModelProto& operator=(ModelProto&&) = default;
  ONNXMAP_TAGGED ~ModelProto() = default;
  ONNXMAP_TAGGED static const ModelProto& default_instance() { return *::onnxmap::proto::detail::as<ModelProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED ModelProto* New(::onnxmap::proto::Arena* = nullptr) const { return new ModelProto; }
  ONNXMAP_TAGGED const GraphProto& graph() const { return *::onnxmap::proto::detail::as<GraphProto>(&Fields::graph()); }
  ONNXMAP_TAGGED GraphProto* mutable_graph() { return ::onnxmap::proto::detail::as<GraphProto>(Fields::mutable_graph()); }
  ONNXMAP_TAGGED GraphProto* release_graph() { return ::onnxmap::proto::detail::as<GraphProto>(Fields::release_graph()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<OperatorSetIdProto>& opset_import() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<OperatorSetIdProto>>(&Fields::opset_import()); }
  ONNXMAP_TAGGED const OperatorSetIdProto& opset_import(int index) const { return *::onnxmap::proto::detail::as<OperatorSetIdProto>(&Fields::opset_import(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<OperatorSetIdProto>* mutable_opset_import() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<OperatorSetIdProto>>(Fields::mutable_opset_import()); }
  ONNXMAP_TAGGED OperatorSetIdProto* mutable_opset_import(int index) { return ::onnxmap::proto::detail::as<OperatorSetIdProto>(Fields::mutable_opset_import(index)); }
  ONNXMAP_TAGGED OperatorSetIdProto* add_opset_import() { return ::onnxmap::proto::detail::as<OperatorSetIdProto>(Fields::add_opset_import()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>& metadata_props() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(&Fields::metadata_props()); }
  ONNXMAP_TAGGED const StringStringEntryProto& metadata_props(int index) const { return *::onnxmap::proto::detail::as<StringStringEntryProto>(&Fields::metadata_props(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>* mutable_metadata_props() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(Fields::mutable_metadata_props()); }
  ONNXMAP_TAGGED StringStringEntryProto* mutable_metadata_props(int index) { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::mutable_metadata_props(index)); }
  ONNXMAP_TAGGED StringStringEntryProto* add_metadata_props() { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::add_metadata_props()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<TrainingInfoProto>& training_info() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<TrainingInfoProto>>(&Fields::training_info()); }
  ONNXMAP_TAGGED const TrainingInfoProto& training_info(int index) const { return *::onnxmap::proto::detail::as<TrainingInfoProto>(&Fields::training_info(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<TrainingInfoProto>* mutable_training_info() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<TrainingInfoProto>>(Fields::mutable_training_info()); }
  ONNXMAP_TAGGED TrainingInfoProto* mutable_training_info(int index) { return ::onnxmap::proto::detail::as<TrainingInfoProto>(Fields::mutable_training_info(index)); }
  ONNXMAP_TAGGED TrainingInfoProto* add_training_info() { return ::onnxmap::proto::detail::as<TrainingInfoProto>(Fields::add_training_info()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<FunctionProto>& functions() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<FunctionProto>>(&Fields::functions()); }
  ONNXMAP_TAGGED const FunctionProto& functions(int index) const { return *::onnxmap::proto::detail::as<FunctionProto>(&Fields::functions(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<FunctionProto>* mutable_functions() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<FunctionProto>>(Fields::mutable_functions()); }
  ONNXMAP_TAGGED FunctionProto* mutable_functions(int index) { return ::onnxmap::proto::detail::as<FunctionProto>(Fields::mutable_functions(index)); }
  ONNXMAP_TAGGED FunctionProto* add_functions() { return ::onnxmap::proto::detail::as<FunctionProto>(Fields::add_functions()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<DeviceConfigurationProto>& configuration() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<DeviceConfigurationProto>>(&Fields::configuration()); }
  ONNXMAP_TAGGED const DeviceConfigurationProto& configuration(int index) const { return *::onnxmap::proto::detail::as<DeviceConfigurationProto>(&Fields::configuration(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<DeviceConfigurationProto>* mutable_configuration() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<DeviceConfigurationProto>>(Fields::mutable_configuration()); }
  ONNXMAP_TAGGED DeviceConfigurationProto* mutable_configuration(int index) { return ::onnxmap::proto::detail::as<DeviceConfigurationProto>(Fields::mutable_configuration(index)); }
  ONNXMAP_TAGGED DeviceConfigurationProto* add_configuration() { return ::onnxmap::proto::detail::as<DeviceConfigurationProto>(Fields::add_configuration()); }
};

class DeviceConfigurationProto final : public ::onnxmap::proto::DeviceConfigurationProto {
  using Fields = ::onnxmap::proto::DeviceConfigurationProto;

 public:
  ONNXMAP_TAGGED DeviceConfigurationProto() = default;
  ONNXMAP_TAGGED DeviceConfigurationProto(const DeviceConfigurationProto&) = default;
  ONNXMAP_TAGGED DeviceConfigurationProto(DeviceConfigurationProto&&) = default;
  ONNXMAP_TAGGED DeviceConfigurationProto& operator=(const DeviceConfigurationProto&) = default;
  ONNXMAP_TAGGED DeviceConfigurationProto& operator=(DeviceConfigurationProto&&) = default;
  ONNXMAP_TAGGED ~DeviceConfigurationProto() = default;
  ONNXMAP_TAGGED static const DeviceConfigurationProto& default_instance() { return *::onnxmap::proto::detail::as<DeviceConfigurationProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED DeviceConfigurationProto* New(::onnxmap::proto::Arena* = nullptr) const { return new DeviceConfigurationProto; }
};

class StringStringEntryProto final : public ::onnxmap::proto::StringStringEntryProto {
  using Fields = ::onnxmap::proto::StringStringEntryProto;

 public:
  ONNXMAP_TAGGED StringStringEntryProto() = default;
  ONNXMAP_TAGGED StringStringEntryProto(const StringStringEntryProto&) = default;
  ONNXMAP_TAGGED StringStringEntryProto(StringStringEntryProto&&) = default;
  ONNXMAP_TAGGED StringStringEntryProto& operator=(const StringStringEntryProto&) = default;
  ONNXMAP_TAGGED StringStringEntryProto& operator=(StringStringEntryProto&&) = default;
  ONNXMAP_TAGGED ~StringStringEntryProto() = default;
  ONNXMAP_TAGGED static const StringStringEntryProto& default_instance() { return *::onnxmap::proto::detail::as<StringStringEntryProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED StringStringEntryProto* New(::onnxmap::proto::Arena* = nullptr) const { return new StringStringEntryProto; }
};

class TensorAnnotation final : public ::onnxmap::proto::TensorAnnotation {
  using Fields = ::onnxmap::proto::TensorAnnotation;

 public:
  ONNXMAP_TAGGED TensorAnnotation() = default;
  ONNXMAP_TAGGED TensorAnnotation(const TensorAnnotation&) = default;
  ONNXMAP_TAGGED TensorAnnotation(TensorAnnotation&&) = default;
  ONNXMAP_TAGGED TensorAnnotation& operator=(const TensorAnnotation&) = default;
  ONNXMAP_TAGGED TensorAnnotation& operator=(TensorAnnotation&&) = default;
  ONNXMAP_TAGGED ~TensorAnnotation() = default;
  ONNXMAP_TAGGED static const TensorAnnotation& default_instance() { return *::onnxmap::proto::detail::as<TensorAnnotation>(&Fields::default_instance()); }
  ONNXMAP_TAGGED TensorAnnotation* New(::onnxmap::proto::Arena* = nullptr) const { return new TensorAnnotation; }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>& quant_parameter_tensor_names() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(&Fields::quant_parameter_tensor_names()); }
  ONNXMAP_TAGGED const StringStringEntryProto& quant_parameter_tensor_names(int index) const { return *::onnxmap::proto::detail::as<StringStringEntryProto>(&Fields::quant_parameter_tensor_names(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>* mutable_quant_parameter_tensor_names() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(Fields::mutable_quant_parameter_tensor_names()); }
  ONNXMAP_TAGGED StringStringEntryProto* mutable_quant_parameter_tensor_names(int index) { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::mutable_quant_parameter_tensor_names(index)); }
  ONNXMAP_TAGGED StringStringEntryProto* add_quant_parameter_tensor_names() { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::add_quant_parameter_tensor_names()); }
};

class GraphProto final : public ::onnxmap::proto::GraphProto {
  using Fields = ::onnxmap::proto::GraphProto;

 public:
  ONNXMAP_TAGGED GraphProto() = default;
  ONNXMAP_TAGGED GraphProto(const GraphProto&) = default;
  ONNXMAP_TAGGED GraphProto(GraphProto&&) = default;
  ONNXMAP_TAGGED GraphProto& operator=(const GraphProto&) = default;
  ONNXMAP_TAGGED GraphProto& operator=(GraphProto&&) = default;
  ONNXMAP_TAGGED ~GraphProto() = default;
  ONNXMAP_TAGGED static const GraphProto& default_instance() { return *::onnxmap::proto::detail::as<GraphProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED GraphProto* New(::onnxmap::proto::Arena* = nullptr) const { return new GraphProto; }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<NodeProto>& node() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<NodeProto>>(&Fields::node()); }
  ONNXMAP_TAGGED const NodeProto& node(int index) const { return *::onnxmap::proto::detail::as<NodeProto>(&Fields::node(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<NodeProto>* mutable_node() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<NodeProto>>(Fields::mutable_node()); }
  ONNXMAP_TAGGED NodeProto* mutable_node(int index) { return ::onnxmap::proto::detail::as<NodeProto>(Fields::mutable_node(index)); }
  ONNXMAP_TAGGED NodeProto* add_node() { return ::onnxmap::proto::detail::as<NodeProto>(Fields::add_node()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<TensorProto>& initializer() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<TensorProto>>(&Fields::initializer()); }
  ONNXMAP_TAGGED const TensorProto& initializer(int index) const { return *::onnxmap::proto::detail::as<TensorProto>(&Fields::initializer(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<TensorProto>* mutable_initializer() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<TensorProto>>(Fields::mutable_initializer()); }
  ONNXMAP_TAGGED TensorProto* mutable_initializer(int index) { return ::onnxmap::proto::detail::as<TensorProto>(Fields::mutable_initializer(index)); }
  ONNXMAP_TAGGED TensorProto* add_initializer() { return ::onnxmap::proto::detail::as<TensorProto>(Fields::add_initializer()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<ValueInfoProto>& input() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<ValueInfoProto>>(&Fields::input()); }
  ONNXMAP_TAGGED const ValueInfoProto& input(int index) const { return *::onnxmap::proto::detail::as<ValueInfoProto>(&Fields::input(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<ValueInfoProto>* mutable_input() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<ValueInfoProto>>(Fields::mutable_input()); }
  ONNXMAP_TAGGED ValueInfoProto* mutable_input(int index) { return ::onnxmap::proto::detail::as<ValueInfoProto>(Fields::mutable_input(index)); }
  ONNXMAP_TAGGED ValueInfoProto* add_input() { return ::onnxmap::proto::detail::as<ValueInfoProto>(Fields::add_input()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<ValueInfoProto>& output() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<ValueInfoProto>>(&Fields::output()); }
  ONNXMAP_TAGGED const ValueInfoProto& output(int index) const { return *::onnxmap::proto::detail::as<ValueInfoProto>(&Fields::output(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<ValueInfoProto>* mutable_output() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<ValueInfoProto>>(Fields::mutable_output()); }
  ONNXMAP_TAGGED ValueInfoProto* mutable_output(int index) { return ::onnxmap::proto::detail::as<ValueInfoProto>(Fields::mutable_output(index)); }
  ONNXMAP_TAGGED ValueInfoProto* add_output() { return ::onnxmap::proto::detail::as<ValueInfoProto>(Fields::add_output()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<ValueInfoProto>& value_info() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<ValueInfoProto>>(&Fields::value_info()); }
  ONNXMAP_TAGGED const ValueInfoProto& value_info(int index) const { return *::onnxmap::proto::detail::as<ValueInfoProto>(&Fields::value_info(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<ValueInfoProto>* mutable_value_info() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<ValueInfoProto>>(Fields::mutable_value_info()); }
  ONNXMAP_TAGGED ValueInfoProto* mutable_value_info(int index) { return ::onnxmap::proto::detail::as<ValueInfoProto>(Fields::mutable_value_info(index)); }
  ONNXMAP_TAGGED ValueInfoProto* add_value_info() { return ::onnxmap::proto::detail::as<ValueInfoProto>(Fields::add_value_info()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<TensorAnnotation>& quantization_annotation() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<TensorAnnotation>>(&Fields::quantization_annotation()); }
  ONNXMAP_TAGGED const TensorAnnotation& quantization_annotation(int index) const { return *::onnxmap::proto::detail::as<TensorAnnotation>(&Fields::quantization_annotation(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<TensorAnnotation>* mutable_quantization_annotation() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<TensorAnnotation>>(Fields::mutable_quantization_annotation()); }
  ONNXMAP_TAGGED TensorAnnotation* mutable_quantization_annotation(int index) { return ::onnxmap::proto::detail::as<TensorAnnotation>(Fields::mutable_quantization_annotation(index)); }
  ONNXMAP_TAGGED TensorAnnotation* add_quantization_annotation() { return ::onnxmap::proto::detail::as<TensorAnnotation>(Fields::add_quantization_annotation()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<SparseTensorProto>& sparse_initializer() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<SparseTensorProto>>(&Fields::sparse_initializer()); }
  ONNXMAP_TAGGED const SparseTensorProto& sparse_initializer(int index) const { return *::onnxmap::proto::detail::as<SparseTensorProto>(&Fields::sparse_initializer(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<SparseTensorProto>* mutable_sparse_initializer() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<SparseTensorProto>>(Fields::mutable_sparse_initializer()); }
  ONNXMAP_TAGGED SparseTensorProto* mutable_sparse_initializer(int index) { return ::onnxmap::proto::detail::as<SparseTensorProto>(Fields::mutable_sparse_initializer(index)); }
  ONNXMAP_TAGGED SparseTensorProto* add_sparse_initializer() { return ::onnxmap::proto::detail::as<SparseTensorProto>(Fields::add_sparse_initializer()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>& metadata_props() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(&Fields::metadata_props()); }
  ONNXMAP_TAGGED const StringStringEntryProto& metadata_props(int index) const { return *::onnxmap::proto::detail::as<StringStringEntryProto>(&Fields::metadata_props(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>* mutable_metadata_props() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(Fields::mutable_metadata_props()); }
  ONNXMAP_TAGGED StringStringEntryProto* mutable_metadata_props(int index) { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::mutable_metadata_props(index)); }
  ONNXMAP_TAGGED StringStringEntryProto* add_metadata_props() { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::add_metadata_props()); }
};

class TensorProto final : public ::onnxmap::proto::detail::TensorProto_DataLocation_Nested<TensorProto_DataLocation, ::onnxmap::proto::detail::TensorProto_DataType_Nested<TensorProto_DataType, ::onnxmap::proto::TensorProto>> {
  using Fields = ::onnxmap::proto::TensorProto;

 public:
  using Segment = TensorProto_Segment;
  ONNXMAP_TAGGED TensorProto() = default;
  ONNXMAP_TAGGED TensorProto(const TensorProto&) = default;
  ONNXMAP_TAGGED TensorProto(TensorProto&&) = default;
  ONNXMAP_TAGGED TensorProto& operator=(const TensorProto&) = default;
  ONNXMAP_TAGGED TensorProto& operator=(TensorProto&&) = default;
  ONNXMAP_TAGGED ~TensorProto() = default;
  ONNXMAP_TAGGED static const TensorProto& default_instance() { return *::onnxmap::proto::detail::as<TensorProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED TensorProto* New(::onnxmap::proto::Arena* = nullptr) const { return new TensorProto; }
  ONNXMAP_TAGGED const TensorProto_Segment& segment() const { return *::onnxmap::proto::detail::as<TensorProto_Segment>(&Fields::segment()); }
  ONNXMAP_TAGGED TensorProto_Segment* mutable_segment() { return ::onnxmap::proto::detail::as<TensorProto_Segment>(Fields::mutable_segment()); }
  ONNXMAP_TAGGED TensorProto_Segment* release_segment() { return ::onnxmap::proto::detail::as<TensorProto_Segment>(Fields::release_segment()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>& external_data() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(&Fields::external_data()); }
  ONNXMAP_TAGGED const StringStringEntryProto& external_data(int index) const { return *::onnxmap::proto::detail::as<StringStringEntryProto>(&Fields::external_data(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>* mutable_external_data() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(Fields::mutable_external_data()); }
  ONNXMAP_TAGGED StringStringEntryProto* mutable_external_data(int index) { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::mutable_external_data(index)); }
  ONNXMAP_TAGGED StringStringEntryProto* add_external_data() { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::add_external_data()); }
  ONNXMAP_TAGGED TensorProto_DataLocation data_location() const { return static_cast<TensorProto_DataLocation>(Fields::data_location()); }
  ONNXMAP_TAGGED void set_data_location(TensorProto_DataLocation value) { Fields::set_data_location(static_cast<::onnxmap::proto::TensorProto_DataLocation>(value)); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>& metadata_props() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(&Fields::metadata_props()); }
  ONNXMAP_TAGGED const StringStringEntryProto& metadata_props(int index) const { return *::onnxmap::proto::detail::as<StringStringEntryProto>(&Fields::metadata_props(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>* mutable_metadata_props() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(Fields::mutable_metadata_props()); }
  ONNXMAP_TAGGED StringStringEntryProto* mutable_metadata_props(int index) { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::mutable_metadata_props(index)); }
  ONNXMAP_TAGGED StringStringEntryProto* add_metadata_props() { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::add_metadata_props()); }
};

class TensorProto_Segment final : public ::onnxmap::proto::TensorProto_Segment {
  using Fields = ::onnxmap::proto::TensorProto_Segment;

 public:
  ONNXMAP_TAGGED TensorProto_Segment() = default;
  ONNXMAP_TAGGED TensorProto_Segment(const TensorProto_Segment&) = default;
  ONNXMAP_TAGGED TensorProto_Segment(TensorProto_Segment&&) = default;
  ONNXMAP_TAGGED TensorProto_Segment& operator=(const TensorProto_Segment&) = default;
  ONNXMAP_TAGGED TensorProto_Segment& operator=(TensorProto_Segment&&) = default;
  ONNXMAP_TAGGED ~TensorProto_Segment() = default;
  ONNXMAP_TAGGED static const TensorProto_Segment& default_instance() { return *::onnxmap::proto::detail::as<TensorProto_Segment>(&Fields::default_instance()); }
  ONNXMAP_TAGGED TensorProto_Segment* New(::onnxmap::proto::Arena* = nullptr) const { return new TensorProto_Segment; }
};

class SparseTensorProto final : public ::onnxmap::proto::SparseTensorProto {
  using Fields = ::onnxmap::proto::SparseTensorProto;

 public:
  ONNXMAP_TAGGED SparseTensorProto() = default;
  ONNXMAP_TAGGED SparseTensorProto(const SparseTensorProto&) = default;
  ONNXMAP_TAGGED SparseTensorProto(SparseTensorProto&&) = default;
  ONNXMAP_TAGGED SparseTensorProto& operator=(const SparseTensorProto&) = default;
  ONNXMAP_TAGGED SparseTensorProto& operator=(SparseTensorProto&&) = default;
  ONNXMAP_TAGGED ~SparseTensorProto() = default;
  ONNXMAP_TAGGED static const SparseTensorProto& default_instance() { return *::onnxmap::proto::detail::as<SparseTensorProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED SparseTensorProto* New(::onnxmap::proto::Arena* = nullptr) const { return new SparseTensorProto; }
  ONNXMAP_TAGGED const TensorProto& values() const { return *::onnxmap::proto::detail::as<TensorProto>(&Fields::values()); }
  ONNXMAP_TAGGED TensorProto* mutable_values() { return ::onnxmap::proto::detail::as<TensorProto>(Fields::mutable_values()); }
  ONNXMAP_TAGGED TensorProto* release_values() { return ::onnxmap::proto::detail::as<TensorProto>(Fields::release_values()); }
  ONNXMAP_TAGGED const TensorProto& indices() const { return *::onnxmap::proto::detail::as<TensorProto>(&Fields::indices()); }
  ONNXMAP_TAGGED TensorProto* mutable_indices() { return ::onnxmap::proto::detail::as<TensorProto>(Fields::mutable_indices()); }
  ONNXMAP_TAGGED TensorProto* release_indices() { return ::onnxmap::proto::detail::as<TensorProto>(Fields::release_indices()); }
};

class TensorShapeProto final : public ::onnxmap::proto::TensorShapeProto {
  using Fields = ::onnxmap::proto::TensorShapeProto;

 public:
  using Dimension = TensorShapeProto_Dimension;
  ONNXMAP_TAGGED TensorShapeProto() = default;
  ONNXMAP_TAGGED TensorShapeProto(const TensorShapeProto&) = default;
  ONNXMAP_TAGGED TensorShapeProto(TensorShapeProto&&) = default;
  ONNXMAP_TAGGED TensorShapeProto& operator=(const TensorShapeProto&) = default;
  ONNXMAP_TAGGED TensorShapeProto& operator=(TensorShapeProto&&) = default;
  ONNXMAP_TAGGED ~TensorShapeProto() = default;
  ONNXMAP_TAGGED static const TensorShapeProto& default_instance() { return *::onnxmap::proto::detail::as<TensorShapeProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED TensorShapeProto* New(::onnxmap::proto::Arena* = nullptr) const { return new TensorShapeProto; }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<TensorShapeProto_Dimension>& dim() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<TensorShapeProto_Dimension>>(&Fields::dim()); }
  ONNXMAP_TAGGED const TensorShapeProto_Dimension& dim(int index) const { return *::onnxmap::proto::detail::as<TensorShapeProto_Dimension>(&Fields::dim(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<TensorShapeProto_Dimension>* mutable_dim() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<TensorShapeProto_Dimension>>(Fields::mutable_dim()); }
  ONNXMAP_TAGGED TensorShapeProto_Dimension* mutable_dim(int index) { return ::onnxmap::proto::detail::as<TensorShapeProto_Dimension>(Fields::mutable_dim(index)); }
  ONNXMAP_TAGGED TensorShapeProto_Dimension* add_dim() { return ::onnxmap::proto::detail::as<TensorShapeProto_Dimension>(Fields::add_dim()); }
};

class TensorShapeProto_Dimension final : public ::onnxmap::proto::TensorShapeProto_Dimension {
  using Fields = ::onnxmap::proto::TensorShapeProto_Dimension;

 public:
  ONNXMAP_TAGGED TensorShapeProto_Dimension() = default;
  ONNXMAP_TAGGED TensorShapeProto_Dimension(const TensorShapeProto_Dimension&) = default;
  ONNXMAP_TAGGED TensorShapeProto_Dimension(TensorShapeProto_Dimension&&) = default;
  ONNXMAP_TAGGED TensorShapeProto_Dimension& operator=(const TensorShapeProto_Dimension&) = default;
  ONNXMAP_TAGGED TensorShapeProto_Dimension& operator=(TensorShapeProto_Dimension&&) = default;
  ONNXMAP_TAGGED ~TensorShapeProto_Dimension() = default;
  ONNXMAP_TAGGED static const TensorShapeProto_Dimension& default_instance() { return *::onnxmap::proto::detail::as<TensorShapeProto_Dimension>(&Fields::default_instance()); }
  ONNXMAP_TAGGED TensorShapeProto_Dimension* New(::onnxmap::proto::Arena* = nullptr) const { return new TensorShapeProto_Dimension; }
};

class TypeProto final : public ::onnxmap::proto::TypeProto {
  using Fields = ::onnxmap::proto::TypeProto;

 public:
  using Tensor = TypeProto_Tensor;
  using Sequence = TypeProto_Sequence;
  using Map = TypeProto_Map;
  using Optional = TypeProto_Optional;
  using SparseTensor = TypeProto_SparseTensor;
  using Opaque = TypeProto_Opaque;
  ONNXMAP_TAGGED TypeProto() = default;
  ONNXMAP_TAGGED TypeProto(const TypeProto&) = default;
  ONNXMAP_TAGGED TypeProto(TypeProto&&) = default;
  ONNXMAP_TAGGED TypeProto& operator=(const TypeProto&) = default;
  ONNXMAP_TAGGED TypeProto& operator=(TypeProto&&) = default;
  ONNXMAP_TAGGED ~TypeProto() = default;
  ONNXMAP_TAGGED static const TypeProto& default_instance() { return *::onnxmap::proto::detail::as<TypeProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED TypeProto* New(::onnxmap::proto::Arena* = nullptr) const { return new TypeProto; }
  ONNXMAP_TAGGED const TypeProto_Tensor& tensor_type() const { return *::onnxmap::proto::detail::as<TypeProto_Tensor>(&Fields::tensor_type()); }
  ONNXMAP_TAGGED TypeProto_Tensor* mutable_tensor_type() { return ::onnxmap::proto::detail::as<TypeProto_Tensor>(Fields::mutable_tensor_type()); }
  ONNXMAP_TAGGED TypeProto_Tensor* release_tensor_type() { return ::onnxmap::proto::detail::as<TypeProto_Tensor>(Fields::release_tensor_type()); }
  ONNXMAP_TAGGED const TypeProto_Sequence& sequence_type() const { return *::onnxmap::proto::detail::as<TypeProto_Sequence>(&Fields::sequence_type()); }
  ONNXMAP_TAGGED TypeProto_Sequence* mutable_sequence_type() { return ::onnxmap::proto::detail::as<TypeProto_Sequence>(Fields::mutable_sequence_type()); }
  ONNXMAP_TAGGED TypeProto_Sequence* release_sequence_type() { return ::onnxmap::proto::detail::as<TypeProto_Sequence>(Fields::release_sequence_type()); }
  ONNXMAP_TAGGED const TypeProto_Map& map_type() const { return *::onnxmap::proto::detail::as<TypeProto_Map>(&Fields::map_type()); }
  ONNXMAP_TAGGED TypeProto_Map* mutable_map_type() { return ::onnxmap::proto::detail::as<TypeProto_Map>(Fields::mutable_map_type()); }
  ONNXMAP_TAGGED TypeProto_Map* release_map_type() { return ::onnxmap::proto::detail::as<TypeProto_Map>(Fields::release_map_type()); }
  ONNXMAP_TAGGED const TypeProto_Opaque& opaque_type() const { return *::onnxmap::proto::detail::as<TypeProto_Opaque>(&Fields::opaque_type()); }
  ONNXMAP_TAGGED TypeProto_Opaque* mutable_opaque_type() { return ::onnxmap::proto::detail::as<TypeProto_Opaque>(Fields::mutable_opaque_type()); }
  ONNXMAP_TAGGED TypeProto_Opaque* release_opaque_type() { return ::onnxmap::proto::detail::as<TypeProto_Opaque>(Fields::release_opaque_type()); }
  ONNXMAP_TAGGED const TypeProto_SparseTensor& sparse_tensor_type() const { return *::onnxmap::proto::detail::as<TypeProto_SparseTensor>(&Fields::sparse_tensor_type()); }
  ONNXMAP_TAGGED TypeProto_SparseTensor* mutable_sparse_tensor_type() { return ::onnxmap::proto::detail::as<TypeProto_SparseTensor>(Fields::mutable_sparse_tensor_type()); }
  ONNXMAP_TAGGED TypeProto_SparseTensor* release_sparse_tensor_type() { return ::onnxmap::proto::detail::as<TypeProto_SparseTensor>(Fields::release_sparse_tensor_type()); }
  ONNXMAP_TAGGED const TypeProto_Optional& optional_type() const { return *::onnxmap::proto::detail::as<TypeProto_Optional>(&Fields::optional_type()); }
  ONNXMAP_TAGGED TypeProto_Optional* mutable_optional_type() { return ::onnxmap::proto::detail::as<TypeProto_Optional>(Fields::mutable_optional_type()); }
  ONNXMAP_TAGGED TypeProto_Optional* release_optional_type() { return ::onnxmap::proto::detail::as<TypeProto_Optional>(Fields::release_optional_type()); }
};

class TypeProto_Tensor final : public ::onnxmap::proto::TypeProto_Tensor {
  using Fields = ::onnxmap::proto::TypeProto_Tensor;

 public:
  ONNXMAP_TAGGED TypeProto_Tensor() = default;
  ONNXMAP_TAGGED TypeProto_Tensor(const TypeProto_Tensor&) = default;
  ONNXMAP_TAGGED TypeProto_Tensor(TypeProto_Tensor&&) = default;
  ONNXMAP_TAGGED TypeProto_Tensor& operator=(const TypeProto_Tensor&) = default;
  ONNXMAP_TAGGED TypeProto_Tensor& operator=(TypeProto_Tensor&&) = default;
  ONNXMAP_TAGGED ~TypeProto_Tensor() = default;
  ONNXMAP_TAGGED static const TypeProto_Tensor& default_instance() { return *::onnxmap::proto::detail::as<TypeProto_Tensor>(&Fields::default_instance()); }
  ONNXMAP_TAGGED TypeProto_Tensor* New(::onnxmap::proto::Arena* = nullptr) const { return new TypeProto_Tensor; }
  ONNXMAP_TAGGED const TensorShapeProto& shape() const { return *::onnxmap::proto::detail::as<TensorShapeProto>(&Fields::shape()); }
  ONNXMAP_TAGGED TensorShapeProto* mutable_shape() { return ::onnxmap::proto::detail::as<TensorShapeProto>(Fields::mutable_shape()); }
  ONNXMAP_TAGGED TensorShapeProto* release_shape() { return ::onnxmap::proto::detail::as<TensorShapeProto>(Fields::release_shape()); }
};

class TypeProto_Sequence final : public ::onnxmap::proto::TypeProto_Sequence {
  using Fields = ::onnxmap::proto::TypeProto_Sequence;

 public:
  ONNXMAP_TAGGED TypeProto_Sequence() = default;
  ONNXMAP_TAGGED TypeProto_Sequence(const TypeProto_Sequence&) = default;
  ONNXMAP_TAGGED TypeProto_Sequence(TypeProto_Sequence&&) = default;
  ONNXMAP_TAGGED TypeProto_Sequence& operator=(const TypeProto_Sequence&) = default;
  ONNXMAP_TAGGED TypeProto_Sequence& operator=(TypeProto_Sequence&&) = default;
  ONNXMAP_TAGGED ~TypeProto_Sequence() = default;
  ONNXMAP_TAGGED static const TypeProto_Sequence& default_instance() { return *::onnxmap::proto::detail::as<TypeProto_Sequence>(&Fields::default_instance()); }
  ONNXMAP_TAGGED TypeProto_Sequence* New(::onnxmap::proto::Arena* = nullptr) const { return new TypeProto_Sequence; }
  ONNXMAP_TAGGED const TypeProto& elem_type() const { return *::onnxmap::proto::detail::as<TypeProto>(&Fields::elem_type()); }
  ONNXMAP_TAGGED TypeProto* mutable_elem_type() { return ::onnxmap::proto::detail::as<TypeProto>(Fields::mutable_elem_type()); }
  ONNXMAP_TAGGED TypeProto* release_elem_type() { return ::onnxmap::proto::detail::as<TypeProto>(Fields::release_elem_type()); }
};

class TypeProto_Map final : public ::onnxmap::proto::TypeProto_Map {
  using Fields = ::onnxmap::proto::TypeProto_Map;

 public:
  ONNXMAP_TAGGED TypeProto_Map() = default;
  ONNXMAP_TAGGED TypeProto_Map(const TypeProto_Map&) = default;
  ONNXMAP_TAGGED TypeProto_Map(TypeProto_Map&&) = default;
  ONNXMAP_TAGGED TypeProto_Map& operator=(const TypeProto_Map&) = default;
  ONNXMAP_TAGGED TypeProto_Map& operator=(TypeProto_Map&&) = default;
  ONNXMAP_TAGGED ~TypeProto_Map() = default;
  ONNXMAP_TAGGED static const TypeProto_Map& default_instance() { return *::onnxmap::proto::detail::as<TypeProto_Map>(&Fields::default_instance()); }
  ONNXMAP_TAGGED TypeProto_Map* New(::onnxmap::proto::Arena* = nullptr) const { return new TypeProto_Map; }
  ONNXMAP_TAGGED const TypeProto& value_type() const { return *::onnxmap::proto::detail::as<TypeProto>(&Fields::value_type()); }
  ONNXMAP_TAGGED TypeProto* mutable_value_type() { return ::onnxmap::proto::detail::as<TypeProto>(Fields::mutable_value_type()); }
  ONNXMAP_TAGGED TypeProto* release_value_type() { return ::onnxmap::proto::detail::as<TypeProto>(Fields::release_value_type()); }
};

class TypeProto_Optional final : public ::onnxmap::proto::TypeProto_Optional {
  using Fields = ::onnxmap::proto::TypeProto_Optional;

 public:
  ONNXMAP_TAGGED TypeProto_Optional() = default;
  ONNXMAP_TAGGED TypeProto_Optional(const TypeProto_Optional&) = default;
  ONNXMAP_TAGGED TypeProto_Optional(TypeProto_Optional&&) = default;
  ONNXMAP_TAGGED TypeProto_Optional& operator=(const TypeProto_Optional&) = default;
  ONNXMAP_TAGGED TypeProto_Optional& operator=(TypeProto_Optional&&) = default;
  ONNXMAP_TAGGED ~TypeProto_Optional() = default;
  ONNXMAP_TAGGED static const TypeProto_Optional& default_instance() { return *::onnxmap::proto::detail::as<TypeProto_Optional>(&Fields::default_instance()); }
  ONNXMAP_TAGGED TypeProto_Optional* New(::onnxmap::proto::Arena* = nullptr) const { return new TypeProto_Optional; }
  ONNXMAP_TAGGED const TypeProto& elem_type() const { return *::onnxmap::proto::detail::as<TypeProto>(&Fields::elem_type()); }
  ONNXMAP_TAGGED TypeProto* mutable_elem_type() { return ::onnxmap::proto::detail::as<TypeProto>(Fields::mutable_elem_type()); }
  ONNXMAP_TAGGED TypeProto* release_elem_type() { return ::onnxmap::proto::detail::as<TypeProto>(Fields::release_elem_type()); }
};

class TypeProto_SparseTensor final : public ::onnxmap::proto::TypeProto_SparseTensor {
  using Fields = ::onnxmap::proto::TypeProto_SparseTensor;

 public:
  ONNXMAP_TAGGED TypeProto_SparseTensor() = default;
  ONNXMAP_TAGGED TypeProto_SparseTensor(const TypeProto_SparseTensor&) = default;
  ONNXMAP_TAGGED TypeProto_SparseTensor(TypeProto_SparseTensor&&) = default;
  ONNXMAP_TAGGED TypeProto_SparseTensor& operator=(const TypeProto_SparseTensor&) = default;
  ONNXMAP_TAGGED TypeProto_SparseTensor& operator=(TypeProto_SparseTensor&&) = default;
  ONNXMAP_TAGGED ~TypeProto_SparseTensor() = default;
  ONNXMAP_TAGGED static const TypeProto_SparseTensor& default_instance() { return *::onnxmap::proto::detail::as<TypeProto_SparseTensor>(&Fields::default_instance()); }
  ONNXMAP_TAGGED TypeProto_SparseTensor* New(::onnxmap::proto::Arena* = nullptr) const { return new TypeProto_SparseTensor; }
  ONNXMAP_TAGGED const TensorShapeProto& shape() const { return *::onnxmap::proto::detail::as<TensorShapeProto>(&Fields::shape()); }
  ONNXMAP_TAGGED TensorShapeProto* mutable_shape() { return ::onnxmap::proto::detail::as<TensorShapeProto>(Fields::mutable_shape()); }
  ONNXMAP_TAGGED TensorShapeProto* release_shape() { return ::onnxmap::proto::detail::as<TensorShapeProto>(Fields::release_shape()); }
};

class TypeProto_Opaque final : public ::onnxmap::proto::TypeProto_Opaque {
  using Fields = ::onnxmap::proto::TypeProto_Opaque;

 public:
  ONNXMAP_TAGGED TypeProto_Opaque() = default;
  ONNXMAP_TAGGED TypeProto_Opaque(const TypeProto_Opaque&) = default;
  ONNXMAP_TAGGED TypeProto_Opaque(TypeProto_Opaque&&) = default;
  ONNXMAP_TAGGED TypeProto_Opaque& operator=(const TypeProto_Opaque&) = default;
  ONNXMAP_TAGGED TypeProto_Opaque& operator=(TypeProto_Opaque&&) = default;
  ONNXMAP_TAGGED ~TypeProto_Opaque() = default;
  ONNXMAP_TAGGED static const TypeProto_Opaque& default_instance() { return *::onnxmap::proto::detail::as<TypeProto_Opaque>(&Fields::default_instance()); }
  ONNXMAP_TAGGED TypeProto_Opaque* New(::onnxmap::proto::Arena* = nullptr) const { return new TypeProto_Opaque; }
};

class OperatorSetIdProto final : public ::onnxmap::proto::OperatorSetIdProto {
  using Fields = ::onnxmap::proto::OperatorSetIdProto;

 public:
  ONNXMAP_TAGGED OperatorSetIdProto() = default;
  ONNXMAP_TAGGED OperatorSetIdProto(const OperatorSetIdProto&) = default;
  ONNXMAP_TAGGED OperatorSetIdProto(OperatorSetIdProto&&) = default;
  ONNXMAP_TAGGED OperatorSetIdProto& operator=(const OperatorSetIdProto&) = default;
  ONNXMAP_TAGGED OperatorSetIdProto& operator=(OperatorSetIdProto&&) = default;
  ONNXMAP_TAGGED ~OperatorSetIdProto() = default;
  ONNXMAP_TAGGED static const OperatorSetIdProto& default_instance() { return *::onnxmap::proto::detail::as<OperatorSetIdProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED OperatorSetIdProto* New(::onnxmap::proto::Arena* = nullptr) const { return new OperatorSetIdProto; }
};

class FunctionProto final : public ::onnxmap::proto::FunctionProto {
  using Fields = ::onnxmap::proto::FunctionProto;

 public:
  ONNXMAP_TAGGED FunctionProto() = default;
  ONNXMAP_TAGGED FunctionProto(const FunctionProto&) = default;
  ONNXMAP_TAGGED FunctionProto(FunctionProto&&) = default;
  ONNXMAP_TAGGED FunctionProto& operator=(const FunctionProto&) = default;
  ONNXMAP_TAGGED FunctionProto& operator=(FunctionProto&&) = default;
  ONNXMAP_TAGGED ~FunctionProto() = default;
  ONNXMAP_TAGGED static const FunctionProto& default_instance() { return *::onnxmap::proto::detail::as<FunctionProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED FunctionProto* New(::onnxmap::proto::Arena* = nullptr) const { return new FunctionProto; }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<NodeProto>& node() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<NodeProto>>(&Fields::node()); }
  ONNXMAP_TAGGED const NodeProto& node(int index) const { return *::onnxmap::proto::detail::as<NodeProto>(&Fields::node(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<NodeProto>* mutable_node() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<NodeProto>>(Fields::mutable_node()); }
  ONNXMAP_TAGGED NodeProto* mutable_node(int index) { return ::onnxmap::proto::detail::as<NodeProto>(Fields::mutable_node(index)); }
  ONNXMAP_TAGGED NodeProto* add_node() { return ::onnxmap::proto::detail::as<NodeProto>(Fields::add_node()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<OperatorSetIdProto>& opset_import() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<OperatorSetIdProto>>(&Fields::opset_import()); }
  ONNXMAP_TAGGED const OperatorSetIdProto& opset_import(int index) const { return *::onnxmap::proto::detail::as<OperatorSetIdProto>(&Fields::opset_import(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<OperatorSetIdProto>* mutable_opset_import() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<OperatorSetIdProto>>(Fields::mutable_opset_import()); }
  ONNXMAP_TAGGED OperatorSetIdProto* mutable_opset_import(int index) { return ::onnxmap::proto::detail::as<OperatorSetIdProto>(Fields::mutable_opset_import(index)); }
  ONNXMAP_TAGGED OperatorSetIdProto* add_opset_import() { return ::onnxmap::proto::detail::as<OperatorSetIdProto>(Fields::add_opset_import()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<AttributeProto>& attribute_proto() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<AttributeProto>>(&Fields::attribute_proto()); }
  ONNXMAP_TAGGED const AttributeProto& attribute_proto(int index) const { return *::onnxmap::proto::detail::as<AttributeProto>(&Fields::attribute_proto(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<AttributeProto>* mutable_attribute_proto() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<AttributeProto>>(Fields::mutable_attribute_proto()); }
  ONNXMAP_TAGGED AttributeProto* mutable_attribute_proto(int index) { return ::onnxmap::proto::detail::as<AttributeProto>(Fields::mutable_attribute_proto(index)); }
  ONNXMAP_TAGGED AttributeProto* add_attribute_proto() { return ::onnxmap::proto::detail::as<AttributeProto>(Fields::add_attribute_proto()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<ValueInfoProto>& value_info() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<ValueInfoProto>>(&Fields::value_info()); }
  ONNXMAP_TAGGED const ValueInfoProto& value_info(int index) const { return *::onnxmap::proto::detail::as<ValueInfoProto>(&Fields::value_info(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<ValueInfoProto>* mutable_value_info() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<ValueInfoProto>>(Fields::mutable_value_info()); }
  ONNXMAP_TAGGED ValueInfoProto* mutable_value_info(int index) { return ::onnxmap::proto::detail::as<ValueInfoProto>(Fields::mutable_value_info(index)); }
  ONNXMAP_TAGGED ValueInfoProto* add_value_info() { return ::onnxmap::proto::detail::as<ValueInfoProto>(Fields::add_value_info()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>& metadata_props() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(&Fields::metadata_props()); }
  ONNXMAP_TAGGED const StringStringEntryProto& metadata_props(int index) const { return *::onnxmap::proto::detail::as<StringStringEntryProto>(&Fields::metadata_props(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>* mutable_metadata_props() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<StringStringEntryProto>>(Fields::mutable_metadata_props()); }
  ONNXMAP_TAGGED StringStringEntryProto* mutable_metadata_props(int index) { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::mutable_metadata_props(index)); }
  ONNXMAP_TAGGED StringStringEntryProto* add_metadata_props() { return ::onnxmap::proto::detail::as<StringStringEntryProto>(Fields::add_metadata_props()); }
};

class SequenceProto final : public ::onnxmap::proto::detail::SequenceProto_DataType_Nested<SequenceProto_DataType, ::onnxmap::proto::SequenceProto> {
  using Fields = ::onnxmap::proto::SequenceProto;

 public:
  ONNXMAP_TAGGED SequenceProto() = default;
  ONNXMAP_TAGGED SequenceProto(const SequenceProto&) = default;
  ONNXMAP_TAGGED SequenceProto(SequenceProto&&) = default;
  ONNXMAP_TAGGED SequenceProto& operator=(const SequenceProto&) = default;
  ONNXMAP_TAGGED SequenceProto& operator=(SequenceProto&&) = default;
  ONNXMAP_TAGGED ~SequenceProto() = default;
  ONNXMAP_TAGGED static const SequenceProto& default_instance() { return *::onnxmap::proto::detail::as<SequenceProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED SequenceProto* New(::onnxmap::proto::Arena* = nullptr) const { return new SequenceProto; }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<TensorProto>& tensor_values() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<TensorProto>>(&Fields::tensor_values()); }
  ONNXMAP_TAGGED const TensorProto& tensor_values(int index) const { return *::onnxmap::proto::detail::as<TensorProto>(&Fields::tensor_values(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<TensorProto>* mutable_tensor_values() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<TensorProto>>(Fields::mutable_tensor_values()); }
  ONNXMAP_TAGGED TensorProto* mutable_tensor_values(int index) { return ::onnxmap::proto::detail::as<TensorProto>(Fields::mutable_tensor_values(index)); }
  ONNXMAP_TAGGED TensorProto* add_tensor_values() { return ::onnxmap::proto::detail::as<TensorProto>(Fields::add_tensor_values()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<SparseTensorProto>& sparse_tensor_values() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<SparseTensorProto>>(&Fields::sparse_tensor_values()); }
  ONNXMAP_TAGGED const SparseTensorProto& sparse_tensor_values(int index) const { return *::onnxmap::proto::detail::as<SparseTensorProto>(&Fields::sparse_tensor_values(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<SparseTensorProto>* mutable_sparse_tensor_values() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<SparseTensorProto>>(Fields::mutable_sparse_tensor_values()); }
  ONNXMAP_TAGGED SparseTensorProto* mutable_sparse_tensor_values(int index) { return ::onnxmap::proto::detail::as<SparseTensorProto>(Fields::mutable_sparse_tensor_values(index)); }
  ONNXMAP_TAGGED SparseTensorProto* add_sparse_tensor_values() { return ::onnxmap::proto::detail::as<SparseTensorProto>(Fields::add_sparse_tensor_values()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<SequenceProto>& sequence_values() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<SequenceProto>>(&Fields::sequence_values()); }
  ONNXMAP_TAGGED const SequenceProto& sequence_values(int index) const { return *::onnxmap::proto::detail::as<SequenceProto>(&Fields::sequence_values(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<SequenceProto>* mutable_sequence_values() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<SequenceProto>>(Fields::mutable_sequence_values()); }
  ONNXMAP_TAGGED SequenceProto* mutable_sequence_values(int index) { return ::onnxmap::proto::detail::as<SequenceProto>(Fields::mutable_sequence_values(index)); }
  ONNXMAP_TAGGED SequenceProto* add_sequence_values() { return ::onnxmap::proto::detail::as<SequenceProto>(Fields::add_sequence_values()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<MapProto>& map_values() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<MapProto>>(&Fields::map_values()); }
  ONNXMAP_TAGGED const MapProto& map_values(int index) const { return *::onnxmap::proto::detail::as<MapProto>(&Fields::map_values(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<MapProto>* mutable_map_values() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<MapProto>>(Fields::mutable_map_values()); }
  ONNXMAP_TAGGED MapProto* mutable_map_values(int index) { return ::onnxmap::proto::detail::as<MapProto>(Fields::mutable_map_values(index)); }
  ONNXMAP_TAGGED MapProto* add_map_values() { return ::onnxmap::proto::detail::as<MapProto>(Fields::add_map_values()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<OptionalProto>& optional_values() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<OptionalProto>>(&Fields::optional_values()); }
  ONNXMAP_TAGGED const OptionalProto& optional_values(int index) const { return *::onnxmap::proto::detail::as<OptionalProto>(&Fields::optional_values(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<OptionalProto>* mutable_optional_values() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<OptionalProto>>(Fields::mutable_optional_values()); }
  ONNXMAP_TAGGED OptionalProto* mutable_optional_values(int index) { return ::onnxmap::proto::detail::as<OptionalProto>(Fields::mutable_optional_values(index)); }
  ONNXMAP_TAGGED OptionalProto* add_optional_values() { return ::onnxmap::proto::detail::as<OptionalProto>(Fields::add_optional_values()); }
};

class MapProto final : public ::onnxmap::proto::MapProto {
  using Fields = ::onnxmap::proto::MapProto;

 public:
  ONNXMAP_TAGGED MapProto() = default;
  ONNXMAP_TAGGED MapProto(const MapProto&) = default;
  ONNXMAP_TAGGED MapProto(MapProto&&) = default;
  ONNXMAP_TAGGED MapProto& operator=(const MapProto&) = default;
  ONNXMAP_TAGGED MapProto& operator=(MapProto&&) = default;
  ONNXMAP_TAGGED ~MapProto() = default;
  ONNXMAP_TAGGED static const MapProto& default_instance() { return *::onnxmap::proto::detail::as<MapProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED MapProto* New(::onnxmap::proto::Arena* = nullptr) const { return new MapProto; }
  ONNXMAP_TAGGED const SequenceProto& values() const { return *::onnxmap::proto::detail::as<SequenceProto>(&Fields::values()); }
  ONNXMAP_TAGGED SequenceProto* mutable_values() { return ::onnxmap::proto::detail::as<SequenceProto>(Fields::mutable_values()); }
  ONNXMAP_TAGGED SequenceProto* release_values() { return ::onnxmap::proto::detail::as<SequenceProto>(Fields::release_values()); }
};

class OptionalProto final : public ::onnxmap::proto::detail::OptionalProto_DataType_Nested<OptionalProto_DataType, ::onnxmap::proto::OptionalProto> {
  using Fields = ::onnxmap::proto::OptionalProto;

 public:
  ONNXMAP_TAGGED OptionalProto() = default;
  ONNXMAP_TAGGED OptionalProto(const OptionalProto&) = default;
  ONNXMAP_TAGGED OptionalProto(OptionalProto&&) = default;
  ONNXMAP_TAGGED OptionalProto& operator=(const OptionalProto&) = default;
  ONNXMAP_TAGGED OptionalProto& operator=(OptionalProto&&) = default;
  ONNXMAP_TAGGED ~OptionalProto() = default;
  ONNXMAP_TAGGED static const OptionalProto& default_instance() { return *::onnxmap::proto::detail::as<OptionalProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED OptionalProto* New(::onnxmap::proto::Arena* = nullptr) const { return new OptionalProto; }
  ONNXMAP_TAGGED const TensorProto& tensor_value() const { return *::onnxmap::proto::detail::as<TensorProto>(&Fields::tensor_value()); }
  ONNXMAP_TAGGED TensorProto* mutable_tensor_value() { return ::onnxmap::proto::detail::as<TensorProto>(Fields::mutable_tensor_value()); }
  ONNXMAP_TAGGED TensorProto* release_tensor_value() { return ::onnxmap::proto::detail::as<TensorProto>(Fields::release_tensor_value()); }
  ONNXMAP_TAGGED const SparseTensorProto& sparse_tensor_value() const { return *::onnxmap::proto::detail::as<SparseTensorProto>(&Fields::sparse_tensor_value()); }
  ONNXMAP_TAGGED SparseTensorProto* mutable_sparse_tensor_value() { return ::onnxmap::proto::detail::as<SparseTensorProto>(Fields::mutable_sparse_tensor_value()); }
  ONNXMAP_TAGGED SparseTensorProto* release_sparse_tensor_value() { return ::onnxmap::proto::detail::as<SparseTensorProto>(Fields::release_sparse_tensor_value()); }
  ONNXMAP_TAGGED const SequenceProto& sequence_value() const { return *::onnxmap::proto::detail::as<SequenceProto>(&Fields::sequence_value()); }
  ONNXMAP_TAGGED SequenceProto* mutable_sequence_value() { return ::onnxmap::proto::detail::as<SequenceProto>(Fields::mutable_sequence_value()); }
  ONNXMAP_TAGGED SequenceProto* release_sequence_value() { return ::onnxmap::proto::detail::as<SequenceProto>(Fields::release_sequence_value()); }
  ONNXMAP_TAGGED const MapProto& map_value() const { return *::onnxmap::proto::detail::as<MapProto>(&Fields::map_value()); }
  ONNXMAP_TAGGED MapProto* mutable_map_value() { return ::onnxmap::proto::detail::as<MapProto>(Fields::mutable_map_value()); }
  ONNXMAP_TAGGED MapProto* release_map_value() { return ::onnxmap::proto::detail::as<MapProto>(Fields::release_map_value()); }
  ONNXMAP_TAGGED const OptionalProto& optional_value() const { return *::onnxmap::proto::detail::as<OptionalProto>(&Fields::optional_value()); }
  ONNXMAP_TAGGED OptionalProto* mutable_optional_value() { return ::onnxmap::proto::detail::as<OptionalProto>(Fields::mutable_optional_value()); }
  ONNXMAP_TAGGED OptionalProto* release_optional_value() { return ::onnxmap::proto::detail::as<OptionalProto>(Fields::release_optional_value()); }
};

class OperatorProto final : public ::onnxmap::proto::OperatorProto {
  using Fields = ::onnxmap::proto::OperatorProto;

 public:
  ONNXMAP_TAGGED OperatorProto() = default;
  ONNXMAP_TAGGED OperatorProto(const OperatorProto&) = default;
  ONNXMAP_TAGGED OperatorProto(OperatorProto&&) = default;
  ONNXMAP_TAGGED OperatorProto& operator=(const OperatorProto&) = default;
  ONNXMAP_TAGGED OperatorProto& operator=(OperatorProto&&) = default;
  ONNXMAP_TAGGED ~OperatorProto() = default;
  ONNXMAP_TAGGED static const OperatorProto& default_instance() { return *::onnxmap::proto::detail::as<OperatorProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED OperatorProto* New(::onnxmap::proto::Arena* = nullptr) const { return new OperatorProto; }
  ONNXMAP_TAGGED OperatorStatus status() const { return static_cast<OperatorStatus>(Fields::status()); }
  ONNXMAP_TAGGED void set_status(OperatorStatus value) { Fields::set_status(static_cast<::onnxmap::proto::OperatorStatus>(value)); }
};

class OperatorSetProto final : public ::onnxmap::proto::OperatorSetProto {
  using Fields = ::onnxmap::proto::OperatorSetProto;

 public:
  ONNXMAP_TAGGED OperatorSetProto() = default;
  ONNXMAP_TAGGED OperatorSetProto(const OperatorSetProto&) = default;
  ONNXMAP_TAGGED OperatorSetProto(OperatorSetProto&&) = default;
  ONNXMAP_TAGGED OperatorSetProto& operator=(const OperatorSetProto&) = default;
  ONNXMAP_TAGGED OperatorSetProto& operator=(OperatorSetProto&&) = default;
  ONNXMAP_TAGGED ~OperatorSetProto() = default;
  ONNXMAP_TAGGED static const OperatorSetProto& default_instance() { return *::onnxmap::proto::detail::as<OperatorSetProto>(&Fields::default_instance()); }
  ONNXMAP_TAGGED OperatorSetProto* New(::onnxmap::proto::Arena* = nullptr) const { return new OperatorSetProto; }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<OperatorProto>& operator_() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<OperatorProto>>(&Fields::operator_()); }
  ONNXMAP_TAGGED const OperatorProto& operator_(int index) const { return *::onnxmap::proto::detail::as<OperatorProto>(&Fields::operator_(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<OperatorProto>* mutable_operator_() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<OperatorProto>>(Fields::mutable_operator_()); }
  ONNXMAP_TAGGED OperatorProto* mutable_operator_(int index) { return ::onnxmap::proto::detail::as<OperatorProto>(Fields::mutable_operator_(index)); }
  ONNXMAP_TAGGED OperatorProto* add_operator_() { return ::onnxmap::proto::detail::as<OperatorProto>(Fields::add_operator_()); }
  ONNXMAP_TAGGED const ::onnxmap::proto::RepeatedPtrField<FunctionProto>& functions() const { return *::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<FunctionProto>>(&Fields::functions()); }
  ONNXMAP_TAGGED const FunctionProto& functions(int index) const { return *::onnxmap::proto::detail::as<FunctionProto>(&Fields::functions(index)); }
  ONNXMAP_TAGGED ::onnxmap::proto::RepeatedPtrField<FunctionProto>* mutable_functions() { return ::onnxmap::proto::detail::as<::onnxmap::proto::RepeatedPtrField<FunctionProto>>(Fields::mutable_functions()); }
  ONNXMAP_TAGGED FunctionProto* mutable_functions(int index) { return ::onnxmap::proto::detail::as<FunctionProto>(Fields::mutable_functions(index)); }
  ONNXMAP_TAGGED FunctionProto* add_functions() { return ::onnxmap::proto::detail::as<FunctionProto>(Fields::add_functions()); }
};

}

#undef ONNXMAP_TAGGED
#endif
