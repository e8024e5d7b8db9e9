// Written by scripts/make_proto_classes.py. Do not edit.
// clang-format off
#pragma once

// Protoc's classes for ONNX's schemas.

#include <cstdint>
#include <string>
#include <utility>

#include "onnxmap/proto/message.hpp"
#include "onnxmap/proto/raw_data.hpp"
#include "onnxmap/proto/repeated_field.hpp"
#include "onnxmap/proto/repeated_ptr_field.hpp"

namespace onnxmap {
namespace proto {

namespace detail {
template <MessageType Type>
struct Placement;
}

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

inline const ::onnxmap::proto::EnumDescriptor* Version_descriptor() {
  return ::onnxmap::proto::detail::enum_descriptor(0);
}
inline bool Version_IsValid(int value) { return value >= 0 && value < 15; }
/// Empty for a number that has no name.
template <class Number>
const std::string& Version_Name(Number value) {
  return ::onnxmap::proto::detail::name_in(Version_descriptor(), static_cast<int>(value));
}
inline bool Version_Parse(const std::string& name, Version* value) {
  return ::onnxmap::proto::detail::parse_in(Version_descriptor(), name, value);
}

enum OperatorStatus : int {
  EXPERIMENTAL = 0,
  STABLE = 1,
};
constexpr OperatorStatus OperatorStatus_MIN = EXPERIMENTAL;
constexpr OperatorStatus OperatorStatus_MAX = STABLE;
constexpr int OperatorStatus_ARRAYSIZE = 2;

inline const ::onnxmap::proto::EnumDescriptor* OperatorStatus_descriptor() {
  return ::onnxmap::proto::detail::enum_descriptor(1);
}
inline bool OperatorStatus_IsValid(int value) { return value >= 0 && value < 2; }
/// Empty for a number that has no name.
template <class Number>
const std::string& OperatorStatus_Name(Number value) {
  return ::onnxmap::proto::detail::name_in(OperatorStatus_descriptor(), static_cast<int>(value));
}
inline bool OperatorStatus_Parse(const std::string& name, OperatorStatus* value) {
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

inline const ::onnxmap::proto::EnumDescriptor* AttributeProto_AttributeType_descriptor() {
  return ::onnxmap::proto::detail::enum_descriptor(2);
}
inline bool AttributeProto_AttributeType_IsValid(int value) { return value >= 0 && value < 15; }
/// Empty for a number that has no name.
template <class Number>
const std::string& AttributeProto_AttributeType_Name(Number value) {
  return ::onnxmap::proto::detail::name_in(AttributeProto_AttributeType_descriptor(), static_cast<int>(value));
}
inline bool AttributeProto_AttributeType_Parse(const std::string& name, AttributeProto_AttributeType* value) {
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

inline const ::onnxmap::proto::EnumDescriptor* TensorProto_DataType_descriptor() {
  return ::onnxmap::proto::detail::enum_descriptor(3);
}
inline bool TensorProto_DataType_IsValid(int value) { return value >= 0 && value < 29; }
/// Empty for a number that has no name.
template <class Number>
const std::string& TensorProto_DataType_Name(Number value) {
  return ::onnxmap::proto::detail::name_in(TensorProto_DataType_descriptor(), static_cast<int>(value));
}
inline bool TensorProto_DataType_Parse(const std::string& name, TensorProto_DataType* value) {
  return ::onnxmap::proto::detail::parse_in(TensorProto_DataType_descriptor(), name, value);
}

enum TensorProto_DataLocation : int {
  TensorProto_DataLocation_DEFAULT = 0,
  TensorProto_DataLocation_EXTERNAL = 1,
};
constexpr TensorProto_DataLocation TensorProto_DataLocation_DataLocation_MIN = TensorProto_DataLocation_DEFAULT;
constexpr TensorProto_DataLocation TensorProto_DataLocation_DataLocation_MAX = TensorProto_DataLocation_EXTERNAL;
constexpr int TensorProto_DataLocation_DataLocation_ARRAYSIZE = 2;

inline const ::onnxmap::proto::EnumDescriptor* TensorProto_DataLocation_descriptor() {
  return ::onnxmap::proto::detail::enum_descriptor(4);
}
inline bool TensorProto_DataLocation_IsValid(int value) { return value >= 0 && value < 2; }
/// Empty for a number that has no name.
template <class Number>
const std::string& TensorProto_DataLocation_Name(Number value) {
  return ::onnxmap::proto::detail::name_in(TensorProto_DataLocation_descriptor(), static_cast<int>(value));
}
inline bool TensorProto_DataLocation_Parse(const std::string& name, TensorProto_DataLocation* value) {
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

inline const ::onnxmap::proto::EnumDescriptor* SequenceProto_DataType_descriptor() {
  return ::onnxmap::proto::detail::enum_descriptor(5);
}
inline bool SequenceProto_DataType_IsValid(int value) { return value >= 0 && value < 6; }
/// Empty for a number that has no name.
template <class Number>
const std::string& SequenceProto_DataType_Name(Number value) {
  return ::onnxmap::proto::detail::name_in(SequenceProto_DataType_descriptor(), static_cast<int>(value));
}
inline bool SequenceProto_DataType_Parse(const std::string& name, SequenceProto_DataType* value) {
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

inline const ::onnxmap::proto::EnumDescriptor* OptionalProto_DataType_descriptor() {
  return ::onnxmap::proto::detail::enum_descriptor(6);
}
inline bool OptionalProto_DataType_IsValid(int value) { return value >= 0 && value < 6; }
/// Empty for a number that has no name.
template <class Number>
const std::string& OptionalProto_DataType_Name(Number value) {
  return ::onnxmap::proto::detail::name_in(OptionalProto_DataType_descriptor(), static_cast<int>(value));
}
inline bool OptionalProto_DataType_Parse(const std::string& name, OptionalProto_DataType* value) {
  return ::onnxmap::proto::detail::parse_in(OptionalProto_DataType_descriptor(), name, value);
}

namespace detail {
template <class Enum, class Base>
struct AttributeProto_AttributeType_Nested : Base {
  using Base::Base;
  using AttributeType = Enum;
  static constexpr Enum UNDEFINED = static_cast<Enum>(AttributeProto_AttributeType_UNDEFINED);
  static constexpr Enum FLOAT = static_cast<Enum>(AttributeProto_AttributeType_FLOAT);
  static constexpr Enum INT = static_cast<Enum>(AttributeProto_AttributeType_INT);
  static constexpr Enum STRING = static_cast<Enum>(AttributeProto_AttributeType_STRING);
  static constexpr Enum TENSOR = static_cast<Enum>(AttributeProto_AttributeType_TENSOR);
  static constexpr Enum GRAPH = static_cast<Enum>(AttributeProto_AttributeType_GRAPH);
  static constexpr Enum FLOATS = static_cast<Enum>(AttributeProto_AttributeType_FLOATS);
  static constexpr Enum INTS = static_cast<Enum>(AttributeProto_AttributeType_INTS);
  static constexpr Enum STRINGS = static_cast<Enum>(AttributeProto_AttributeType_STRINGS);
  static constexpr Enum TENSORS = static_cast<Enum>(AttributeProto_AttributeType_TENSORS);
  static constexpr Enum GRAPHS = static_cast<Enum>(AttributeProto_AttributeType_GRAPHS);
  static constexpr Enum SPARSE_TENSOR = static_cast<Enum>(AttributeProto_AttributeType_SPARSE_TENSOR);
  static constexpr Enum SPARSE_TENSORS = static_cast<Enum>(AttributeProto_AttributeType_SPARSE_TENSORS);
  static constexpr Enum TYPE_PROTO = static_cast<Enum>(AttributeProto_AttributeType_TYPE_PROTO);
  static constexpr Enum TYPE_PROTOS = static_cast<Enum>(AttributeProto_AttributeType_TYPE_PROTOS);
  static constexpr Enum AttributeType_MIN = static_cast<Enum>(AttributeProto_AttributeType_AttributeType_MIN);
  static constexpr Enum AttributeType_MAX = static_cast<Enum>(AttributeProto_AttributeType_AttributeType_MAX);
  static constexpr int AttributeType_ARRAYSIZE = static_cast<int>(AttributeProto_AttributeType_AttributeType_ARRAYSIZE);
  static const EnumDescriptor* AttributeType_descriptor() { return AttributeProto_AttributeType_descriptor(); }
  static bool AttributeType_IsValid(int value) { return AttributeProto_AttributeType_IsValid(value); }
  template <class Number>
  static const std::string& AttributeType_Name(Number value) {
    return name_in(AttributeProto_AttributeType_descriptor(), static_cast<int>(value));
  }
  static bool AttributeType_Parse(const std::string& name, Enum* value) {
    return parse_in(AttributeProto_AttributeType_descriptor(), name, value);
  }
};
#ifndef ONNXMAP_PROTO_CXX17
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::UNDEFINED;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::FLOAT;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::INT;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::STRING;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::TENSOR;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::GRAPH;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::FLOATS;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::INTS;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::STRINGS;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::TENSORS;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::GRAPHS;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::SPARSE_TENSOR;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::SPARSE_TENSORS;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::TYPE_PROTO;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::TYPE_PROTOS;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::AttributeType_MIN;
template <class Enum, class Base> constexpr Enum AttributeProto_AttributeType_Nested<Enum, Base>::AttributeType_MAX;
template <class Enum, class Base> constexpr int AttributeProto_AttributeType_Nested<Enum, Base>::AttributeType_ARRAYSIZE;
#endif
}  // namespace detail

namespace detail {
template <class Enum, class Base>
struct TensorProto_DataType_Nested : Base {
  using Base::Base;
  using DataType = Enum;
  static constexpr Enum UNDEFINED = static_cast<Enum>(TensorProto_DataType_UNDEFINED);
  static constexpr Enum FLOAT = static_cast<Enum>(TensorProto_DataType_FLOAT);
  static constexpr Enum UINT8 = static_cast<Enum>(TensorProto_DataType_UINT8);
  static constexpr Enum INT8 = static_cast<Enum>(TensorProto_DataType_INT8);
  static constexpr Enum UINT16 = static_cast<Enum>(TensorProto_DataType_UINT16);
  static constexpr Enum INT16 = static_cast<Enum>(TensorProto_DataType_INT16);
  static constexpr Enum INT32 = static_cast<Enum>(TensorProto_DataType_INT32);
  static constexpr Enum INT64 = static_cast<Enum>(TensorProto_DataType_INT64);
  static constexpr Enum STRING = static_cast<Enum>(TensorProto_DataType_STRING);
  static constexpr Enum BOOL = static_cast<Enum>(TensorProto_DataType_BOOL);
  static constexpr Enum FLOAT16 = static_cast<Enum>(TensorProto_DataType_FLOAT16);
  static constexpr Enum DOUBLE = static_cast<Enum>(TensorProto_DataType_DOUBLE);
  static constexpr Enum UINT32 = static_cast<Enum>(TensorProto_DataType_UINT32);
  static constexpr Enum UINT64 = static_cast<Enum>(TensorProto_DataType_UINT64);
  static constexpr Enum COMPLEX64 = static_cast<Enum>(TensorProto_DataType_COMPLEX64);
  static constexpr Enum COMPLEX128 = static_cast<Enum>(TensorProto_DataType_COMPLEX128);
  static constexpr Enum BFLOAT16 = static_cast<Enum>(TensorProto_DataType_BFLOAT16);
  static constexpr Enum FLOAT8E4M3FN = static_cast<Enum>(TensorProto_DataType_FLOAT8E4M3FN);
  static constexpr Enum FLOAT8E4M3FNUZ = static_cast<Enum>(TensorProto_DataType_FLOAT8E4M3FNUZ);
  static constexpr Enum FLOAT8E5M2 = static_cast<Enum>(TensorProto_DataType_FLOAT8E5M2);
  static constexpr Enum FLOAT8E5M2FNUZ = static_cast<Enum>(TensorProto_DataType_FLOAT8E5M2FNUZ);
  static constexpr Enum UINT4 = static_cast<Enum>(TensorProto_DataType_UINT4);
  static constexpr Enum INT4 = static_cast<Enum>(TensorProto_DataType_INT4);
  static constexpr Enum FLOAT4E2M1 = static_cast<Enum>(TensorProto_DataType_FLOAT4E2M1);
  static constexpr Enum FLOAT8E8M0 = static_cast<Enum>(TensorProto_DataType_FLOAT8E8M0);
  static constexpr Enum UINT2 = static_cast<Enum>(TensorProto_DataType_UINT2);
  static constexpr Enum INT2 = static_cast<Enum>(TensorProto_DataType_INT2);
  static constexpr Enum FLOAT6E2M3 = static_cast<Enum>(TensorProto_DataType_FLOAT6E2M3);
  static constexpr Enum FLOAT6E3M2 = static_cast<Enum>(TensorProto_DataType_FLOAT6E3M2);
  static constexpr Enum DataType_MIN = static_cast<Enum>(TensorProto_DataType_DataType_MIN);
  static constexpr Enum DataType_MAX = static_cast<Enum>(TensorProto_DataType_DataType_MAX);
  static constexpr int DataType_ARRAYSIZE = static_cast<int>(TensorProto_DataType_DataType_ARRAYSIZE);
  static const EnumDescriptor* DataType_descriptor() { return TensorProto_DataType_descriptor(); }
  static bool DataType_IsValid(int value) { return TensorProto_DataType_IsValid(value); }
  template <class Number>
  static const std::string& DataType_Name(Number value) {
    return name_in(TensorProto_DataType_descriptor(), static_cast<int>(value));
  }
  static bool DataType_Parse(const std::string& name, Enum* value) {
    return parse_in(TensorProto_DataType_descriptor(), name, value);
  }
};
#ifndef ONNXMAP_PROTO_CXX17
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::UNDEFINED;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::FLOAT;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::UINT8;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::INT8;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::UINT16;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::INT16;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::INT32;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::INT64;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::STRING;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::BOOL;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::FLOAT16;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::DOUBLE;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::UINT32;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::UINT64;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::COMPLEX64;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::COMPLEX128;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::BFLOAT16;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::FLOAT8E4M3FN;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::FLOAT8E4M3FNUZ;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::FLOAT8E5M2;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::FLOAT8E5M2FNUZ;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::UINT4;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::INT4;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::FLOAT4E2M1;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::FLOAT8E8M0;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::UINT2;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::INT2;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::FLOAT6E2M3;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::FLOAT6E3M2;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::DataType_MIN;
template <class Enum, class Base> constexpr Enum TensorProto_DataType_Nested<Enum, Base>::DataType_MAX;
template <class Enum, class Base> constexpr int TensorProto_DataType_Nested<Enum, Base>::DataType_ARRAYSIZE;
#endif
}  // namespace detail

namespace detail {
template <class Enum, class Base>
struct TensorProto_DataLocation_Nested : Base {
  using Base::Base;
  using DataLocation = Enum;
  static constexpr Enum DEFAULT = static_cast<Enum>(TensorProto_DataLocation_DEFAULT);
  static constexpr Enum EXTERNAL = static_cast<Enum>(TensorProto_DataLocation_EXTERNAL);
  static constexpr Enum DataLocation_MIN = static_cast<Enum>(TensorProto_DataLocation_DataLocation_MIN);
  static constexpr Enum DataLocation_MAX = static_cast<Enum>(TensorProto_DataLocation_DataLocation_MAX);
  static constexpr int DataLocation_ARRAYSIZE = static_cast<int>(TensorProto_DataLocation_DataLocation_ARRAYSIZE);
  static const EnumDescriptor* DataLocation_descriptor() { return TensorProto_DataLocation_descriptor(); }
  static bool DataLocation_IsValid(int value) { return TensorProto_DataLocation_IsValid(value); }
  template <class Number>
  static const std::string& DataLocation_Name(Number value) {
    return name_in(TensorProto_DataLocation_descriptor(), static_cast<int>(value));
  }
  static bool DataLocation_Parse(const std::string& name, Enum* value) {
    return parse_in(TensorProto_DataLocation_descriptor(), name, value);
  }
};
#ifndef ONNXMAP_PROTO_CXX17
template <class Enum, class Base> constexpr Enum TensorProto_DataLocation_Nested<Enum, Base>::DEFAULT;
template <class Enum, class Base> constexpr Enum TensorProto_DataLocation_Nested<Enum, Base>::EXTERNAL;
template <class Enum, class Base> constexpr Enum TensorProto_DataLocation_Nested<Enum, Base>::DataLocation_MIN;
template <class Enum, class Base> constexpr Enum TensorProto_DataLocation_Nested<Enum, Base>::DataLocation_MAX;
template <class Enum, class Base> constexpr int TensorProto_DataLocation_Nested<Enum, Base>::DataLocation_ARRAYSIZE;
#endif
}  // namespace detail

namespace detail {
template <class Enum, class Base>
struct SequenceProto_DataType_Nested : Base {
  using Base::Base;
  using DataType = Enum;
  static constexpr Enum UNDEFINED = static_cast<Enum>(SequenceProto_DataType_UNDEFINED);
  static constexpr Enum TENSOR = static_cast<Enum>(SequenceProto_DataType_TENSOR);
  static constexpr Enum SPARSE_TENSOR = static_cast<Enum>(SequenceProto_DataType_SPARSE_TENSOR);
  static constexpr Enum SEQUENCE = static_cast<Enum>(SequenceProto_DataType_SEQUENCE);
  static constexpr Enum MAP = static_cast<Enum>(SequenceProto_DataType_MAP);
  static constexpr Enum OPTIONAL = static_cast<Enum>(SequenceProto_DataType_OPTIONAL);
  static constexpr Enum DataType_MIN = static_cast<Enum>(SequenceProto_DataType_DataType_MIN);
  static constexpr Enum DataType_MAX = static_cast<Enum>(SequenceProto_DataType_DataType_MAX);
  static constexpr int DataType_ARRAYSIZE = static_cast<int>(SequenceProto_DataType_DataType_ARRAYSIZE);
  static const EnumDescriptor* DataType_descriptor() { return SequenceProto_DataType_descriptor(); }
  static bool DataType_IsValid(int value) { return SequenceProto_DataType_IsValid(value); }
  template <class Number>
  static const std::string& DataType_Name(Number value) {
    return name_in(SequenceProto_DataType_descriptor(), static_cast<int>(value));
  }
  static bool DataType_Parse(const std::string& name, Enum* value) {
    return parse_in(SequenceProto_DataType_descriptor(), name, value);
  }
};
#ifndef ONNXMAP_PROTO_CXX17
template <class Enum, class Base> constexpr Enum SequenceProto_DataType_Nested<Enum, Base>::UNDEFINED;
template <class Enum, class Base> constexpr Enum SequenceProto_DataType_Nested<Enum, Base>::TENSOR;
template <class Enum, class Base> constexpr Enum SequenceProto_DataType_Nested<Enum, Base>::SPARSE_TENSOR;
template <class Enum, class Base> constexpr Enum SequenceProto_DataType_Nested<Enum, Base>::SEQUENCE;
template <class Enum, class Base> constexpr Enum SequenceProto_DataType_Nested<Enum, Base>::MAP;
template <class Enum, class Base> constexpr Enum SequenceProto_DataType_Nested<Enum, Base>::OPTIONAL;
template <class Enum, class Base> constexpr Enum SequenceProto_DataType_Nested<Enum, Base>::DataType_MIN;
template <class Enum, class Base> constexpr Enum SequenceProto_DataType_Nested<Enum, Base>::DataType_MAX;
template <class Enum, class Base> constexpr int SequenceProto_DataType_Nested<Enum, Base>::DataType_ARRAYSIZE;
#endif
}  // namespace detail

namespace detail {
template <class Enum, class Base>
struct OptionalProto_DataType_Nested : Base {
  using Base::Base;
  using DataType = Enum;
  static constexpr Enum UNDEFINED = static_cast<Enum>(OptionalProto_DataType_UNDEFINED);
  static constexpr Enum TENSOR = static_cast<Enum>(OptionalProto_DataType_TENSOR);
  static constexpr Enum SPARSE_TENSOR = static_cast<Enum>(OptionalProto_DataType_SPARSE_TENSOR);
  static constexpr Enum SEQUENCE = static_cast<Enum>(OptionalProto_DataType_SEQUENCE);
  static constexpr Enum MAP = static_cast<Enum>(OptionalProto_DataType_MAP);
  static constexpr Enum OPTIONAL = static_cast<Enum>(OptionalProto_DataType_OPTIONAL);
  static constexpr Enum DataType_MIN = static_cast<Enum>(OptionalProto_DataType_DataType_MIN);
  static constexpr Enum DataType_MAX = static_cast<Enum>(OptionalProto_DataType_DataType_MAX);
  static constexpr int DataType_ARRAYSIZE = static_cast<int>(OptionalProto_DataType_DataType_ARRAYSIZE);
  static const EnumDescriptor* DataType_descriptor() { return OptionalProto_DataType_descriptor(); }
  static bool DataType_IsValid(int value) { return OptionalProto_DataType_IsValid(value); }
  template <class Number>
  static const std::string& DataType_Name(Number value) {
    return name_in(OptionalProto_DataType_descriptor(), static_cast<int>(value));
  }
  static bool DataType_Parse(const std::string& name, Enum* value) {
    return parse_in(OptionalProto_DataType_descriptor(), name, value);
  }
};
#ifndef ONNXMAP_PROTO_CXX17
template <class Enum, class Base> constexpr Enum OptionalProto_DataType_Nested<Enum, Base>::UNDEFINED;
template <class Enum, class Base> constexpr Enum OptionalProto_DataType_Nested<Enum, Base>::TENSOR;
template <class Enum, class Base> constexpr Enum OptionalProto_DataType_Nested<Enum, Base>::SPARSE_TENSOR;
template <class Enum, class Base> constexpr Enum OptionalProto_DataType_Nested<Enum, Base>::SEQUENCE;
template <class Enum, class Base> constexpr Enum OptionalProto_DataType_Nested<Enum, Base>::MAP;
template <class Enum, class Base> constexpr Enum OptionalProto_DataType_Nested<Enum, Base>::OPTIONAL;
template <class Enum, class Base> constexpr Enum OptionalProto_DataType_Nested<Enum, Base>::DataType_MIN;
template <class Enum, class Base> constexpr Enum OptionalProto_DataType_Nested<Enum, Base>::DataType_MAX;
template <class Enum, class Base> constexpr int OptionalProto_DataType_Nested<Enum, Base>::DataType_ARRAYSIZE;
#endif
}  // namespace detail

class AttributeProto : public ::onnxmap::proto::detail::AttributeProto_AttributeType_Nested<AttributeProto_AttributeType, Message> {
 public:
  AttributeProto() noexcept : ::onnxmap::proto::detail::AttributeProto_AttributeType_Nested<AttributeProto_AttributeType, Message>(MessageType::attribute) {}
  AttributeProto(const AttributeProto& other) : AttributeProto() { MergeFrom(other); }
  AttributeProto(AttributeProto&& other) noexcept : AttributeProto() { Swap(&other); }
  AttributeProto& operator=(const AttributeProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  AttributeProto& operator=(AttributeProto&& other) noexcept { Swap(&other); return *this; }
  ~AttributeProto() {}

  static const AttributeProto& default_instance() {
    return *detail::as<AttributeProto>(detail::default_message(MessageType::attribute));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::attribute); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  AttributeProto* New(Arena* = nullptr) const { return new AttributeProto; }
  void Swap(AttributeProto* other) noexcept { swap_fields(*other); }
  friend void swap(AttributeProto& a, AttributeProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kNameFieldNumber = 1,
    kFFieldNumber = 2,
    kIFieldNumber = 3,
    kSFieldNumber = 4,
    kTFieldNumber = 5,
    kGFieldNumber = 6,
    kFloatsFieldNumber = 7,
    kIntsFieldNumber = 8,
    kStringsFieldNumber = 9,
    kTensorsFieldNumber = 10,
    kGraphsFieldNumber = 11,
    kDocStringFieldNumber = 13,
    kTpFieldNumber = 14,
    kTypeProtosFieldNumber = 15,
    kTypeFieldNumber = 20,
    kRefAttrNameFieldNumber = 21,
    kSparseTensorFieldNumber = 22,
    kSparseTensorsFieldNumber = 23,
  };

  bool has_name() const { return is_marked(0); }
  void clear_name() { clear_field(0); }
  const std::string& name() const { return name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_name(Text&& text, Size... size) {
    detail::assign(*mutable_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_name() { mark(0); return name_.edit(); }
  std::string* release_name() { return unmark(0) ? name_.release() : nullptr; }
  void set_allocated_name(std::string* value) {
    mark(0);
    name_.reset(value);
    if (value == nullptr) unmark(0);
  }

  bool has_f() const { return is_marked(1); }
  void clear_f() { clear_field(1); }
  float f() const { return f_; }
  void set_f(float value) { mark(1); f_ = value; }

  bool has_i() const { return is_marked(2); }
  void clear_i() { clear_field(2); }
  std::int64_t i() const { return i_; }
  void set_i(std::int64_t value) { mark(2); i_ = value; }

  bool has_s() const { return is_marked(3); }
  void clear_s() { clear_field(3); }
  const std::string& s() const { return s_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_s(Text&& text, Size... size) {
    detail::assign(*mutable_s(), std::forward<Text>(text), size...);
  }
  std::string* mutable_s() { mark(3); return s_.edit(); }
  std::string* release_s() { return unmark(3) ? s_.release() : nullptr; }
  void set_allocated_s(std::string* value) {
    mark(3);
    s_.reset(value);
    if (value == nullptr) unmark(3);
  }

  bool has_t() const { return is_marked(4); }
  void clear_t() { clear_field(4); }
  const TensorProto& t() const { return *detail::as<TensorProto>(t_.get(MessageType::tensor)); }
  TensorProto* mutable_t() { mark(4); return detail::as<TensorProto>(t_.edit(MessageType::tensor)); }
  TensorProto* release_t() { return unmark(4) ? detail::as<TensorProto>(t_.release()) : nullptr; }
  void set_allocated_t(TensorProto* value) {
    mark(4);
    t_.reset(value);
    if (value == nullptr) unmark(4);
  }

  bool has_g() const { return is_marked(5); }
  void clear_g() { clear_field(5); }
  const GraphProto& g() const { return *detail::as<GraphProto>(g_.get(MessageType::graph)); }
  GraphProto* mutable_g() { mark(5); return detail::as<GraphProto>(g_.edit(MessageType::graph)); }
  GraphProto* release_g() { return unmark(5) ? detail::as<GraphProto>(g_.release()) : nullptr; }
  void set_allocated_g(GraphProto* value) {
    mark(5);
    g_.reset(value);
    if (value == nullptr) unmark(5);
  }

  int floats_size() const { return floats_.size(); }
  void clear_floats() { floats_.Clear(); }
  const RepeatedField<float>& floats() const { return floats_; }
  RepeatedField<float>* mutable_floats() { return &floats_; }
  float floats(int index) const { return floats_.Get(index); }
  void set_floats(int index, float value) { floats_.Set(index, value); }
  void add_floats(float value) { floats_.Add(value); }

  int ints_size() const { return ints_.size(); }
  void clear_ints() { ints_.Clear(); }
  const RepeatedField<std::int64_t>& ints() const { return ints_; }
  RepeatedField<std::int64_t>* mutable_ints() { return &ints_; }
  std::int64_t ints(int index) const { return ints_.Get(index); }
  void set_ints(int index, std::int64_t value) { ints_.Set(index, value); }
  void add_ints(std::int64_t value) { ints_.Add(value); }

  int strings_size() const { return strings_.size(); }
  void clear_strings() { strings_.Clear(); }
  const RepeatedPtrField<std::string>& strings() const { return strings_; }
  RepeatedPtrField<std::string>* mutable_strings() { return &strings_; }
  const std::string& strings(int index) const { return strings_.Get(index); }
  std::string* mutable_strings(int index) { return strings_.Mutable(index); }
  std::string* add_strings() { return strings_.Add(); }
  template <class Text = const std::string&, class... Size>
  void set_strings(int index, Text&& text, Size... size) {
    detail::assign(*mutable_strings(index), std::forward<Text>(text), size...);
  }
  template <class Text = const std::string&, class... Size>
  void add_strings(Text&& text, Size... size) {
    detail::assign(*add_strings(), std::forward<Text>(text), size...);
  }

  int tensors_size() const { return tensors_.size(); }
  void clear_tensors() { tensors_.Clear(); }
  const RepeatedPtrField<TensorProto>& tensors() const { return tensors_; }
  RepeatedPtrField<TensorProto>* mutable_tensors() { return &tensors_; }
  const TensorProto& tensors(int index) const { return tensors_.Get(index); }
  TensorProto* mutable_tensors(int index) { return tensors_.Mutable(index); }
  TensorProto* add_tensors() { return tensors_.Add(); }

  int graphs_size() const { return graphs_.size(); }
  void clear_graphs() { graphs_.Clear(); }
  const RepeatedPtrField<GraphProto>& graphs() const { return graphs_; }
  RepeatedPtrField<GraphProto>* mutable_graphs() { return &graphs_; }
  const GraphProto& graphs(int index) const { return graphs_.Get(index); }
  GraphProto* mutable_graphs(int index) { return graphs_.Mutable(index); }
  GraphProto* add_graphs() { return graphs_.Add(); }

  bool has_doc_string() const { return is_marked(11); }
  void clear_doc_string() { clear_field(11); }
  const std::string& doc_string() const { return doc_string_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_doc_string(Text&& text, Size... size) {
    detail::assign(*mutable_doc_string(), std::forward<Text>(text), size...);
  }
  std::string* mutable_doc_string() { mark(11); return doc_string_.edit(); }
  std::string* release_doc_string() { return unmark(11) ? doc_string_.release() : nullptr; }
  void set_allocated_doc_string(std::string* value) {
    mark(11);
    doc_string_.reset(value);
    if (value == nullptr) unmark(11);
  }

  bool has_tp() const { return is_marked(12); }
  void clear_tp() { clear_field(12); }
  const TypeProto& tp() const { return *detail::as<TypeProto>(tp_.get(MessageType::type)); }
  TypeProto* mutable_tp() { mark(12); return detail::as<TypeProto>(tp_.edit(MessageType::type)); }
  TypeProto* release_tp() { return unmark(12) ? detail::as<TypeProto>(tp_.release()) : nullptr; }
  void set_allocated_tp(TypeProto* value) {
    mark(12);
    tp_.reset(value);
    if (value == nullptr) unmark(12);
  }

  int type_protos_size() const { return type_protos_.size(); }
  void clear_type_protos() { type_protos_.Clear(); }
  const RepeatedPtrField<TypeProto>& type_protos() const { return type_protos_; }
  RepeatedPtrField<TypeProto>* mutable_type_protos() { return &type_protos_; }
  const TypeProto& type_protos(int index) const { return type_protos_.Get(index); }
  TypeProto* mutable_type_protos(int index) { return type_protos_.Mutable(index); }
  TypeProto* add_type_protos() { return type_protos_.Add(); }

  bool has_type() const { return is_marked(14); }
  void clear_type() { clear_field(14); }
  AttributeProto_AttributeType type() const { return static_cast<AttributeProto_AttributeType>(type_); }
  void set_type(AttributeProto_AttributeType value) { mark(14); type_ = value; }

  bool has_ref_attr_name() const { return is_marked(15); }
  void clear_ref_attr_name() { clear_field(15); }
  const std::string& ref_attr_name() const { return ref_attr_name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_ref_attr_name(Text&& text, Size... size) {
    detail::assign(*mutable_ref_attr_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_ref_attr_name() { mark(15); return ref_attr_name_.edit(); }
  std::string* release_ref_attr_name() { return unmark(15) ? ref_attr_name_.release() : nullptr; }
  void set_allocated_ref_attr_name(std::string* value) {
    mark(15);
    ref_attr_name_.reset(value);
    if (value == nullptr) unmark(15);
  }

  bool has_sparse_tensor() const { return is_marked(16); }
  void clear_sparse_tensor() { clear_field(16); }
  const SparseTensorProto& sparse_tensor() const { return *detail::as<SparseTensorProto>(sparse_tensor_.get(MessageType::sparse_tensor)); }
  SparseTensorProto* mutable_sparse_tensor() { mark(16); return detail::as<SparseTensorProto>(sparse_tensor_.edit(MessageType::sparse_tensor)); }
  SparseTensorProto* release_sparse_tensor() { return unmark(16) ? detail::as<SparseTensorProto>(sparse_tensor_.release()) : nullptr; }
  void set_allocated_sparse_tensor(SparseTensorProto* value) {
    mark(16);
    sparse_tensor_.reset(value);
    if (value == nullptr) unmark(16);
  }

  int sparse_tensors_size() const { return sparse_tensors_.size(); }
  void clear_sparse_tensors() { sparse_tensors_.Clear(); }
  const RepeatedPtrField<SparseTensorProto>& sparse_tensors() const { return sparse_tensors_; }
  RepeatedPtrField<SparseTensorProto>* mutable_sparse_tensors() { return &sparse_tensors_; }
  const SparseTensorProto& sparse_tensors(int index) const { return sparse_tensors_.Get(index); }
  SparseTensorProto* mutable_sparse_tensors(int index) { return sparse_tensors_.Mutable(index); }
  SparseTensorProto* add_sparse_tensors() { return sparse_tensors_.Add(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::attribute>;

  float f_{};
  std::int32_t type_{};
  detail::StringField name_{};
  std::int64_t i_{};
  detail::StringField s_{};
  detail::MessageField t_{};
  detail::MessageField g_{};
  union { RepeatedField<float> floats_{}; };
  union { RepeatedField<std::int64_t> ints_{}; };
  union { RepeatedPtrField<std::string> strings_{}; };
  union { RepeatedPtrField<TensorProto> tensors_{}; };
  union { RepeatedPtrField<GraphProto> graphs_{}; };
  detail::StringField doc_string_{};
  detail::MessageField tp_{};
  union { RepeatedPtrField<TypeProto> type_protos_{}; };
  detail::StringField ref_attr_name_{};
  detail::MessageField sparse_tensor_{};
  union { RepeatedPtrField<SparseTensorProto> sparse_tensors_{}; };
};

class ValueInfoProto : public Message {
 public:
  ValueInfoProto() noexcept : Message(MessageType::value_info) {}
  ValueInfoProto(const ValueInfoProto& other) : ValueInfoProto() { MergeFrom(other); }
  ValueInfoProto(ValueInfoProto&& other) noexcept : ValueInfoProto() { Swap(&other); }
  ValueInfoProto& operator=(const ValueInfoProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  ValueInfoProto& operator=(ValueInfoProto&& other) noexcept { Swap(&other); return *this; }
  ~ValueInfoProto() {}

  static const ValueInfoProto& default_instance() {
    return *detail::as<ValueInfoProto>(detail::default_message(MessageType::value_info));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::value_info); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  ValueInfoProto* New(Arena* = nullptr) const { return new ValueInfoProto; }
  void Swap(ValueInfoProto* other) noexcept { swap_fields(*other); }
  friend void swap(ValueInfoProto& a, ValueInfoProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kNameFieldNumber = 1,
    kTypeFieldNumber = 2,
    kDocStringFieldNumber = 3,
    kMetadataPropsFieldNumber = 4,
  };

  bool has_name() const { return is_marked(0); }
  void clear_name() { clear_field(0); }
  const std::string& name() const { return name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_name(Text&& text, Size... size) {
    detail::assign(*mutable_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_name() { mark(0); return name_.edit(); }
  std::string* release_name() { return unmark(0) ? name_.release() : nullptr; }
  void set_allocated_name(std::string* value) {
    mark(0);
    name_.reset(value);
    if (value == nullptr) unmark(0);
  }

  bool has_type() const { return is_marked(1); }
  void clear_type() { clear_field(1); }
  const TypeProto& type() const { return *detail::as<TypeProto>(type_.get(MessageType::type)); }
  TypeProto* mutable_type() { mark(1); return detail::as<TypeProto>(type_.edit(MessageType::type)); }
  TypeProto* release_type() { return unmark(1) ? detail::as<TypeProto>(type_.release()) : nullptr; }
  void set_allocated_type(TypeProto* value) {
    mark(1);
    type_.reset(value);
    if (value == nullptr) unmark(1);
  }

  bool has_doc_string() const { return is_marked(2); }
  void clear_doc_string() { clear_field(2); }
  const std::string& doc_string() const { return doc_string_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_doc_string(Text&& text, Size... size) {
    detail::assign(*mutable_doc_string(), std::forward<Text>(text), size...);
  }
  std::string* mutable_doc_string() { mark(2); return doc_string_.edit(); }
  std::string* release_doc_string() { return unmark(2) ? doc_string_.release() : nullptr; }
  void set_allocated_doc_string(std::string* value) {
    mark(2);
    doc_string_.reset(value);
    if (value == nullptr) unmark(2);
  }

  int metadata_props_size() const { return metadata_props_.size(); }
  void clear_metadata_props() { metadata_props_.Clear(); }
  const RepeatedPtrField<StringStringEntryProto>& metadata_props() const { return metadata_props_; }
  RepeatedPtrField<StringStringEntryProto>* mutable_metadata_props() { return &metadata_props_; }
  const StringStringEntryProto& metadata_props(int index) const { return metadata_props_.Get(index); }
  StringStringEntryProto* mutable_metadata_props(int index) { return metadata_props_.Mutable(index); }
  StringStringEntryProto* add_metadata_props() { return metadata_props_.Add(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::value_info>;

  detail::StringField name_{};
  detail::MessageField type_{};
  detail::StringField doc_string_{};
  union { RepeatedPtrField<StringStringEntryProto> metadata_props_{}; };
};

class NodeProto : public Message {
 public:
  NodeProto() noexcept : Message(MessageType::node) {}
  NodeProto(const NodeProto& other) : NodeProto() { MergeFrom(other); }
  NodeProto(NodeProto&& other) noexcept : NodeProto() { Swap(&other); }
  NodeProto& operator=(const NodeProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  NodeProto& operator=(NodeProto&& other) noexcept { Swap(&other); return *this; }
  ~NodeProto() {}

  static const NodeProto& default_instance() {
    return *detail::as<NodeProto>(detail::default_message(MessageType::node));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::node); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  NodeProto* New(Arena* = nullptr) const { return new NodeProto; }
  void Swap(NodeProto* other) noexcept { swap_fields(*other); }
  friend void swap(NodeProto& a, NodeProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kInputFieldNumber = 1,
    kOutputFieldNumber = 2,
    kNameFieldNumber = 3,
    kOpTypeFieldNumber = 4,
    kAttributeFieldNumber = 5,
    kDocStringFieldNumber = 6,
    kDomainFieldNumber = 7,
    kOverloadFieldNumber = 8,
    kMetadataPropsFieldNumber = 9,
    kDeviceConfigurationsFieldNumber = 10,
  };

  int input_size() const { return input_.size(); }
  void clear_input() { input_.Clear(); }
  const RepeatedPtrField<std::string>& input() const { return input_; }
  RepeatedPtrField<std::string>* mutable_input() { return &input_; }
  const std::string& input(int index) const { return input_.Get(index); }
  std::string* mutable_input(int index) { return input_.Mutable(index); }
  std::string* add_input() { return input_.Add(); }
  template <class Text = const std::string&, class... Size>
  void set_input(int index, Text&& text, Size... size) {
    detail::assign(*mutable_input(index), std::forward<Text>(text), size...);
  }
  template <class Text = const std::string&, class... Size>
  void add_input(Text&& text, Size... size) {
    detail::assign(*add_input(), std::forward<Text>(text), size...);
  }

  int output_size() const { return output_.size(); }
  void clear_output() { output_.Clear(); }
  const RepeatedPtrField<std::string>& output() const { return output_; }
  RepeatedPtrField<std::string>* mutable_output() { return &output_; }
  const std::string& output(int index) const { return output_.Get(index); }
  std::string* mutable_output(int index) { return output_.Mutable(index); }
  std::string* add_output() { return output_.Add(); }
  template <class Text = const std::string&, class... Size>
  void set_output(int index, Text&& text, Size... size) {
    detail::assign(*mutable_output(index), std::forward<Text>(text), size...);
  }
  template <class Text = const std::string&, class... Size>
  void add_output(Text&& text, Size... size) {
    detail::assign(*add_output(), std::forward<Text>(text), size...);
  }

  bool has_name() const { return is_marked(2); }
  void clear_name() { clear_field(2); }
  const std::string& name() const { return name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_name(Text&& text, Size... size) {
    detail::assign(*mutable_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_name() { mark(2); return name_.edit(); }
  std::string* release_name() { return unmark(2) ? name_.release() : nullptr; }
  void set_allocated_name(std::string* value) {
    mark(2);
    name_.reset(value);
    if (value == nullptr) unmark(2);
  }

  bool has_op_type() const { return is_marked(3); }
  void clear_op_type() { clear_field(3); }
  const std::string& op_type() const { return op_type_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_op_type(Text&& text, Size... size) {
    detail::assign(*mutable_op_type(), std::forward<Text>(text), size...);
  }
  std::string* mutable_op_type() { mark(3); return op_type_.edit(); }
  std::string* release_op_type() { return unmark(3) ? op_type_.release() : nullptr; }
  void set_allocated_op_type(std::string* value) {
    mark(3);
    op_type_.reset(value);
    if (value == nullptr) unmark(3);
  }

  int attribute_size() const { return attribute_.size(); }
  void clear_attribute() { attribute_.Clear(); }
  const RepeatedPtrField<AttributeProto>& attribute() const { return attribute_; }
  RepeatedPtrField<AttributeProto>* mutable_attribute() { return &attribute_; }
  const AttributeProto& attribute(int index) const { return attribute_.Get(index); }
  AttributeProto* mutable_attribute(int index) { return attribute_.Mutable(index); }
  AttributeProto* add_attribute() { return attribute_.Add(); }

  bool has_doc_string() const { return is_marked(5); }
  void clear_doc_string() { clear_field(5); }
  const std::string& doc_string() const { return doc_string_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_doc_string(Text&& text, Size... size) {
    detail::assign(*mutable_doc_string(), std::forward<Text>(text), size...);
  }
  std::string* mutable_doc_string() { mark(5); return doc_string_.edit(); }
  std::string* release_doc_string() { return unmark(5) ? doc_string_.release() : nullptr; }
  void set_allocated_doc_string(std::string* value) {
    mark(5);
    doc_string_.reset(value);
    if (value == nullptr) unmark(5);
  }

  bool has_domain() const { return is_marked(6); }
  void clear_domain() { clear_field(6); }
  const std::string& domain() const { return domain_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_domain(Text&& text, Size... size) {
    detail::assign(*mutable_domain(), std::forward<Text>(text), size...);
  }
  std::string* mutable_domain() { mark(6); return domain_.edit(); }
  std::string* release_domain() { return unmark(6) ? domain_.release() : nullptr; }
  void set_allocated_domain(std::string* value) {
    mark(6);
    domain_.reset(value);
    if (value == nullptr) unmark(6);
  }

  bool has_overload() const { return is_marked(7); }
  void clear_overload() { clear_field(7); }
  const std::string& overload() const { return overload_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_overload(Text&& text, Size... size) {
    detail::assign(*mutable_overload(), std::forward<Text>(text), size...);
  }
  std::string* mutable_overload() { mark(7); return overload_.edit(); }
  std::string* release_overload() { return unmark(7) ? overload_.release() : nullptr; }
  void set_allocated_overload(std::string* value) {
    mark(7);
    overload_.reset(value);
    if (value == nullptr) unmark(7);
  }

  int metadata_props_size() const { return metadata_props_.size(); }
  void clear_metadata_props() { metadata_props_.Clear(); }
  const RepeatedPtrField<StringStringEntryProto>& metadata_props() const { return metadata_props_; }
  RepeatedPtrField<StringStringEntryProto>* mutable_metadata_props() { return &metadata_props_; }
  const StringStringEntryProto& metadata_props(int index) const { return metadata_props_.Get(index); }
  StringStringEntryProto* mutable_metadata_props(int index) { return metadata_props_.Mutable(index); }
  StringStringEntryProto* add_metadata_props() { return metadata_props_.Add(); }

  int device_configurations_size() const { return device_configurations_.size(); }
  void clear_device_configurations() { device_configurations_.Clear(); }
  const RepeatedPtrField<NodeDeviceConfigurationProto>& device_configurations() const { return device_configurations_; }
  RepeatedPtrField<NodeDeviceConfigurationProto>* mutable_device_configurations() { return &device_configurations_; }
  const NodeDeviceConfigurationProto& device_configurations(int index) const { return device_configurations_.Get(index); }
  NodeDeviceConfigurationProto* mutable_device_configurations(int index) { return device_configurations_.Mutable(index); }
  NodeDeviceConfigurationProto* add_device_configurations() { return device_configurations_.Add(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::node>;

  union { RepeatedPtrField<std::string> input_{}; };
  union { RepeatedPtrField<std::string> output_{}; };
  detail::StringField name_{};
  detail::StringField op_type_{};
  union { RepeatedPtrField<AttributeProto> attribute_{}; };
  detail::StringField doc_string_{};
  detail::StringField domain_{};
  detail::StringField overload_{};
  union { RepeatedPtrField<StringStringEntryProto> metadata_props_{}; };
  union { RepeatedPtrField<NodeDeviceConfigurationProto> device_configurations_{}; };
};

class IntIntListEntryProto : public Message {
 public:
  IntIntListEntryProto() noexcept : Message(MessageType::int_int_list_entry) {}
  IntIntListEntryProto(const IntIntListEntryProto& other) : IntIntListEntryProto() { MergeFrom(other); }
  IntIntListEntryProto(IntIntListEntryProto&& other) noexcept : IntIntListEntryProto() { Swap(&other); }
  IntIntListEntryProto& operator=(const IntIntListEntryProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  IntIntListEntryProto& operator=(IntIntListEntryProto&& other) noexcept { Swap(&other); return *this; }
  ~IntIntListEntryProto() {}

  static const IntIntListEntryProto& default_instance() {
    return *detail::as<IntIntListEntryProto>(detail::default_message(MessageType::int_int_list_entry));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::int_int_list_entry); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  IntIntListEntryProto* New(Arena* = nullptr) const { return new IntIntListEntryProto; }
  void Swap(IntIntListEntryProto* other) noexcept { swap_fields(*other); }
  friend void swap(IntIntListEntryProto& a, IntIntListEntryProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kKeyFieldNumber = 1,
    kValueFieldNumber = 2,
  };

  bool has_key() const { return is_marked(0); }
  void clear_key() { clear_field(0); }
  std::int64_t key() const { return key_; }
  void set_key(std::int64_t value) { mark(0); key_ = value; }

  int value_size() const { return value_.size(); }
  void clear_value() { value_.Clear(); }
  const RepeatedField<std::int64_t>& value() const { return value_; }
  RepeatedField<std::int64_t>* mutable_value() { return &value_; }
  std::int64_t value(int index) const { return value_.Get(index); }
  void set_value(int index, std::int64_t value) { value_.Set(index, value); }
  void add_value(std::int64_t value) { value_.Add(value); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::int_int_list_entry>;

  std::int64_t key_{};
  union { RepeatedField<std::int64_t> value_{}; };
};

class NodeDeviceConfigurationProto : public Message {
 public:
  NodeDeviceConfigurationProto() noexcept : Message(MessageType::node_device_configuration) {}
  NodeDeviceConfigurationProto(const NodeDeviceConfigurationProto& other) : NodeDeviceConfigurationProto() { MergeFrom(other); }
  NodeDeviceConfigurationProto(NodeDeviceConfigurationProto&& other) noexcept : NodeDeviceConfigurationProto() { Swap(&other); }
  NodeDeviceConfigurationProto& operator=(const NodeDeviceConfigurationProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  NodeDeviceConfigurationProto& operator=(NodeDeviceConfigurationProto&& other) noexcept { Swap(&other); return *this; }
  ~NodeDeviceConfigurationProto() {}

  static const NodeDeviceConfigurationProto& default_instance() {
    return *detail::as<NodeDeviceConfigurationProto>(detail::default_message(MessageType::node_device_configuration));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::node_device_configuration); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  NodeDeviceConfigurationProto* New(Arena* = nullptr) const { return new NodeDeviceConfigurationProto; }
  void Swap(NodeDeviceConfigurationProto* other) noexcept { swap_fields(*other); }
  friend void swap(NodeDeviceConfigurationProto& a, NodeDeviceConfigurationProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kConfigurationIdFieldNumber = 1,
    kShardingSpecFieldNumber = 2,
    kPipelineStageFieldNumber = 3,
  };

  bool has_configuration_id() const { return is_marked(0); }
  void clear_configuration_id() { clear_field(0); }
  const std::string& configuration_id() const { return configuration_id_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_configuration_id(Text&& text, Size... size) {
    detail::assign(*mutable_configuration_id(), std::forward<Text>(text), size...);
  }
  std::string* mutable_configuration_id() { mark(0); return configuration_id_.edit(); }
  std::string* release_configuration_id() { return unmark(0) ? configuration_id_.release() : nullptr; }
  void set_allocated_configuration_id(std::string* value) {
    mark(0);
    configuration_id_.reset(value);
    if (value == nullptr) unmark(0);
  }

  int sharding_spec_size() const { return sharding_spec_.size(); }
  void clear_sharding_spec() { sharding_spec_.Clear(); }
  const RepeatedPtrField<ShardingSpecProto>& sharding_spec() const { return sharding_spec_; }
  RepeatedPtrField<ShardingSpecProto>* mutable_sharding_spec() { return &sharding_spec_; }
  const ShardingSpecProto& sharding_spec(int index) const { return sharding_spec_.Get(index); }
  ShardingSpecProto* mutable_sharding_spec(int index) { return sharding_spec_.Mutable(index); }
  ShardingSpecProto* add_sharding_spec() { return sharding_spec_.Add(); }

  bool has_pipeline_stage() const { return is_marked(2); }
  void clear_pipeline_stage() { clear_field(2); }
  std::int32_t pipeline_stage() const { return pipeline_stage_; }
  void set_pipeline_stage(std::int32_t value) { mark(2); pipeline_stage_ = value; }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::node_device_configuration>;

  std::int32_t pipeline_stage_{};
  detail::StringField configuration_id_{};
  union { RepeatedPtrField<ShardingSpecProto> sharding_spec_{}; };
};

class ShardingSpecProto : public Message {
 public:
  ShardingSpecProto() noexcept : Message(MessageType::sharding_spec) {}
  ShardingSpecProto(const ShardingSpecProto& other) : ShardingSpecProto() { MergeFrom(other); }
  ShardingSpecProto(ShardingSpecProto&& other) noexcept : ShardingSpecProto() { Swap(&other); }
  ShardingSpecProto& operator=(const ShardingSpecProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  ShardingSpecProto& operator=(ShardingSpecProto&& other) noexcept { Swap(&other); return *this; }
  ~ShardingSpecProto() {}

  static const ShardingSpecProto& default_instance() {
    return *detail::as<ShardingSpecProto>(detail::default_message(MessageType::sharding_spec));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::sharding_spec); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  ShardingSpecProto* New(Arena* = nullptr) const { return new ShardingSpecProto; }
  void Swap(ShardingSpecProto* other) noexcept { swap_fields(*other); }
  friend void swap(ShardingSpecProto& a, ShardingSpecProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kTensorNameFieldNumber = 1,
    kDeviceFieldNumber = 2,
    kIndexToDeviceGroupMapFieldNumber = 3,
    kShardedDimFieldNumber = 4,
  };

  bool has_tensor_name() const { return is_marked(0); }
  void clear_tensor_name() { clear_field(0); }
  const std::string& tensor_name() const { return tensor_name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_tensor_name(Text&& text, Size... size) {
    detail::assign(*mutable_tensor_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_tensor_name() { mark(0); return tensor_name_.edit(); }
  std::string* release_tensor_name() { return unmark(0) ? tensor_name_.release() : nullptr; }
  void set_allocated_tensor_name(std::string* value) {
    mark(0);
    tensor_name_.reset(value);
    if (value == nullptr) unmark(0);
  }

  int device_size() const { return device_.size(); }
  void clear_device() { device_.Clear(); }
  const RepeatedField<std::int64_t>& device() const { return device_; }
  RepeatedField<std::int64_t>* mutable_device() { return &device_; }
  std::int64_t device(int index) const { return device_.Get(index); }
  void set_device(int index, std::int64_t value) { device_.Set(index, value); }
  void add_device(std::int64_t value) { device_.Add(value); }

  int index_to_device_group_map_size() const { return index_to_device_group_map_.size(); }
  void clear_index_to_device_group_map() { index_to_device_group_map_.Clear(); }
  const RepeatedPtrField<IntIntListEntryProto>& index_to_device_group_map() const { return index_to_device_group_map_; }
  RepeatedPtrField<IntIntListEntryProto>* mutable_index_to_device_group_map() { return &index_to_device_group_map_; }
  const IntIntListEntryProto& index_to_device_group_map(int index) const { return index_to_device_group_map_.Get(index); }
  IntIntListEntryProto* mutable_index_to_device_group_map(int index) { return index_to_device_group_map_.Mutable(index); }
  IntIntListEntryProto* add_index_to_device_group_map() { return index_to_device_group_map_.Add(); }

  int sharded_dim_size() const { return sharded_dim_.size(); }
  void clear_sharded_dim() { sharded_dim_.Clear(); }
  const RepeatedPtrField<ShardedDimProto>& sharded_dim() const { return sharded_dim_; }
  RepeatedPtrField<ShardedDimProto>* mutable_sharded_dim() { return &sharded_dim_; }
  const ShardedDimProto& sharded_dim(int index) const { return sharded_dim_.Get(index); }
  ShardedDimProto* mutable_sharded_dim(int index) { return sharded_dim_.Mutable(index); }
  ShardedDimProto* add_sharded_dim() { return sharded_dim_.Add(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::sharding_spec>;

  detail::StringField tensor_name_{};
  union { RepeatedField<std::int64_t> device_{}; };
  union { RepeatedPtrField<IntIntListEntryProto> index_to_device_group_map_{}; };
  union { RepeatedPtrField<ShardedDimProto> sharded_dim_{}; };
};

class ShardedDimProto : public Message {
 public:
  ShardedDimProto() noexcept : Message(MessageType::sharded_dim) {}
  ShardedDimProto(const ShardedDimProto& other) : ShardedDimProto() { MergeFrom(other); }
  ShardedDimProto(ShardedDimProto&& other) noexcept : ShardedDimProto() { Swap(&other); }
  ShardedDimProto& operator=(const ShardedDimProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  ShardedDimProto& operator=(ShardedDimProto&& other) noexcept { Swap(&other); return *this; }
  ~ShardedDimProto() {}

  static const ShardedDimProto& default_instance() {
    return *detail::as<ShardedDimProto>(detail::default_message(MessageType::sharded_dim));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::sharded_dim); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  ShardedDimProto* New(Arena* = nullptr) const { return new ShardedDimProto; }
  void Swap(ShardedDimProto* other) noexcept { swap_fields(*other); }
  friend void swap(ShardedDimProto& a, ShardedDimProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kAxisFieldNumber = 1,
    kSimpleShardingFieldNumber = 2,
  };

  bool has_axis() const { return is_marked(0); }
  void clear_axis() { clear_field(0); }
  std::int64_t axis() const { return axis_; }
  void set_axis(std::int64_t value) { mark(0); axis_ = value; }

  int simple_sharding_size() const { return simple_sharding_.size(); }
  void clear_simple_sharding() { simple_sharding_.Clear(); }
  const RepeatedPtrField<SimpleShardedDimProto>& simple_sharding() const { return simple_sharding_; }
  RepeatedPtrField<SimpleShardedDimProto>* mutable_simple_sharding() { return &simple_sharding_; }
  const SimpleShardedDimProto& simple_sharding(int index) const { return simple_sharding_.Get(index); }
  SimpleShardedDimProto* mutable_simple_sharding(int index) { return simple_sharding_.Mutable(index); }
  SimpleShardedDimProto* add_simple_sharding() { return simple_sharding_.Add(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::sharded_dim>;

  std::int64_t axis_{};
  union { RepeatedPtrField<SimpleShardedDimProto> simple_sharding_{}; };
};

class SimpleShardedDimProto : public Message {
 public:
  SimpleShardedDimProto() noexcept : Message(MessageType::simple_sharded_dim) {}
  SimpleShardedDimProto(const SimpleShardedDimProto& other) : SimpleShardedDimProto() { MergeFrom(other); }
  SimpleShardedDimProto(SimpleShardedDimProto&& other) noexcept : SimpleShardedDimProto() { Swap(&other); }
  SimpleShardedDimProto& operator=(const SimpleShardedDimProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  SimpleShardedDimProto& operator=(SimpleShardedDimProto&& other) noexcept { Swap(&other); return *this; }
  ~SimpleShardedDimProto() {}

  static const SimpleShardedDimProto& default_instance() {
    return *detail::as<SimpleShardedDimProto>(detail::default_message(MessageType::simple_sharded_dim));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::simple_sharded_dim); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  SimpleShardedDimProto* New(Arena* = nullptr) const { return new SimpleShardedDimProto; }
  void Swap(SimpleShardedDimProto* other) noexcept { swap_fields(*other); }
  friend void swap(SimpleShardedDimProto& a, SimpleShardedDimProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kDimValueFieldNumber = 1,
    kDimParamFieldNumber = 2,
    kNumShardsFieldNumber = 3,
  };

  bool has_dim_value() const { return is_marked(0); }
  void clear_dim_value() { clear_field(0); }
  std::int64_t dim_value() const { return is_marked(0) ? dim_value_ : 0; }
  void set_dim_value(std::int64_t value) { choose(0); dim_value_ = value; }

  bool has_dim_param() const { return is_marked(1); }
  void clear_dim_param() { clear_field(1); }
  const std::string& dim_param() const { return is_marked(1) ? dim_param_.get() : detail::empty_string(); }
  template <class Text = const std::string&, class... Size>
  void set_dim_param(Text&& text, Size... size) {
    detail::assign(*mutable_dim_param(), std::forward<Text>(text), size...);
  }
  std::string* mutable_dim_param() { choose(1); return dim_param_.edit(); }
  std::string* release_dim_param() { return unmark(1) ? dim_param_.release() : nullptr; }
  void set_allocated_dim_param(std::string* value) {
    choose(1);
    dim_param_.reset(value);
    if (value == nullptr) unmark(1);
  }

  bool has_num_shards() const { return is_marked(2); }
  void clear_num_shards() { clear_field(2); }
  std::int64_t num_shards() const { return num_shards_; }
  void set_num_shards(std::int64_t value) { mark(2); num_shards_ = value; }

  enum DimCase { kDimValue = 1, kDimParam = 2, DIM_NOT_SET = 0 };
  DimCase dim_case() const {
    if (has_dim_value()) return kDimValue;
    if (has_dim_param()) return kDimParam;
    return DIM_NOT_SET;
  }
  void clear_dim() { clear_choice(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::simple_sharded_dim>;

  std::int64_t num_shards_{};
  union {
    std::int64_t dim_value_{};
    detail::StringField dim_param_;
  };
};

class TrainingInfoProto : public Message {
 public:
  TrainingInfoProto() noexcept : Message(MessageType::training_info) {}
  TrainingInfoProto(const TrainingInfoProto& other) : TrainingInfoProto() { MergeFrom(other); }
  TrainingInfoProto(TrainingInfoProto&& other) noexcept : TrainingInfoProto() { Swap(&other); }
  TrainingInfoProto& operator=(const TrainingInfoProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  TrainingInfoProto& operator=(TrainingInfoProto&& other) noexcept { Swap(&other); return *this; }
  ~TrainingInfoProto() {}

  static const TrainingInfoProto& default_instance() {
    return *detail::as<TrainingInfoProto>(detail::default_message(MessageType::training_info));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::training_info); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  TrainingInfoProto* New(Arena* = nullptr) const { return new TrainingInfoProto; }
  void Swap(TrainingInfoProto* other) noexcept { swap_fields(*other); }
  friend void swap(TrainingInfoProto& a, TrainingInfoProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kInitializationFieldNumber = 1,
    kAlgorithmFieldNumber = 2,
    kInitializationBindingFieldNumber = 3,
    kUpdateBindingFieldNumber = 4,
  };

  bool has_initialization() const { return is_marked(0); }
  void clear_initialization() { clear_field(0); }
  const GraphProto& initialization() const { return *detail::as<GraphProto>(initialization_.get(MessageType::graph)); }
  GraphProto* mutable_initialization() { mark(0); return detail::as<GraphProto>(initialization_.edit(MessageType::graph)); }
  GraphProto* release_initialization() { return unmark(0) ? detail::as<GraphProto>(initialization_.release()) : nullptr; }
  void set_allocated_initialization(GraphProto* value) {
    mark(0);
    initialization_.reset(value);
    if (value == nullptr) unmark(0);
  }

  bool has_algorithm() const { return is_marked(1); }
  void clear_algorithm() { clear_field(1); }
  const GraphProto& algorithm() const { return *detail::as<GraphProto>(algorithm_.get(MessageType::graph)); }
  GraphProto* mutable_algorithm() { mark(1); return detail::as<GraphProto>(algorithm_.edit(MessageType::graph)); }
  GraphProto* release_algorithm() { return unmark(1) ? detail::as<GraphProto>(algorithm_.release()) : nullptr; }
  void set_allocated_algorithm(GraphProto* value) {
    mark(1);
    algorithm_.reset(value);
    if (value == nullptr) unmark(1);
  }

  int initialization_binding_size() const { return initialization_binding_.size(); }
  void clear_initialization_binding() { initialization_binding_.Clear(); }
  const RepeatedPtrField<StringStringEntryProto>& initialization_binding() const { return initialization_binding_; }
  RepeatedPtrField<StringStringEntryProto>* mutable_initialization_binding() { return &initialization_binding_; }
  const StringStringEntryProto& initialization_binding(int index) const { return initialization_binding_.Get(index); }
  StringStringEntryProto* mutable_initialization_binding(int index) { return initialization_binding_.Mutable(index); }
  StringStringEntryProto* add_initialization_binding() { return initialization_binding_.Add(); }

  int update_binding_size() const { return update_binding_.size(); }
  void clear_update_binding() { update_binding_.Clear(); }
  const RepeatedPtrField<StringStringEntryProto>& update_binding() const { return update_binding_; }
  RepeatedPtrField<StringStringEntryProto>* mutable_update_binding() { return &update_binding_; }
  const StringStringEntryProto& update_binding(int index) const { return update_binding_.Get(index); }
  StringStringEntryProto* mutable_update_binding(int index) { return update_binding_.Mutable(index); }
  StringStringEntryProto* add_update_binding() { return update_binding_.Add(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::training_info>;

  detail::MessageField initialization_{};
  detail::MessageField algorithm_{};
  union { RepeatedPtrField<StringStringEntryProto> initialization_binding_{}; };
  union { RepeatedPtrField<StringStringEntryProto> update_binding_{}; };
};

class ModelProto : public Message {
 public:
  ModelProto() noexcept : Message(MessageType::model) {}
  ModelProto(const ModelProto& other) : ModelProto() { MergeFrom(other); }
  ModelProto(ModelProto&& other) noexcept : ModelProto() { Swap(&other); }
  ModelProto& operator=(const ModelProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  ModelProto& operator=(ModelProto&& other) noexcept { Swap(&other); return *this; }
  ~ModelProto() {}

  static const ModelProto& default_instance() {
    return *detail::as<ModelProto>(detail::default_message(MessageType::model));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::model); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  ModelProto* New(Arena* = nullptr) const { return new ModelProto; }
  void Swap(ModelProto* other) noexcept { swap_fields(*other); }
  friend void swap(ModelProto& a, ModelProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kIrVersionFieldNumber = 1,
    kProducerNameFieldNumber = 2,
    kProducerVersionFieldNumber = 3,
    kDomainFieldNumber = 4,
    kModelVersionFieldNumber = 5,
    kDocStringFieldNumber = 6,
    kGraphFieldNumber = 7,
    kOpsetImportFieldNumber = 8,
    kMetadataPropsFieldNumber = 14,
    kTrainingInfoFieldNumber = 20,
    kFunctionsFieldNumber = 25,
    kConfigurationFieldNumber = 26,
  };

  bool has_ir_version() const { return is_marked(0); }
  void clear_ir_version() { clear_field(0); }
  std::int64_t ir_version() const { return ir_version_; }
  void set_ir_version(std::int64_t value) { mark(0); ir_version_ = value; }

  bool has_producer_name() const { return is_marked(1); }
  void clear_producer_name() { clear_field(1); }
  const std::string& producer_name() const { return producer_name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_producer_name(Text&& text, Size... size) {
    detail::assign(*mutable_producer_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_producer_name() { mark(1); return producer_name_.edit(); }
  std::string* release_producer_name() { return unmark(1) ? producer_name_.release() : nullptr; }
  void set_allocated_producer_name(std::string* value) {
    mark(1);
    producer_name_.reset(value);
    if (value == nullptr) unmark(1);
  }

  bool has_producer_version() const { return is_marked(2); }
  void clear_producer_version() { clear_field(2); }
  const std::string& producer_version() const { return producer_version_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_producer_version(Text&& text, Size... size) {
    detail::assign(*mutable_producer_version(), std::forward<Text>(text), size...);
  }
  std::string* mutable_producer_version() { mark(2); return producer_version_.edit(); }
  std::string* release_producer_version() { return unmark(2) ? producer_version_.release() : nullptr; }
  void set_allocated_producer_version(std::string* value) {
    mark(2);
    producer_version_.reset(value);
    if (value == nullptr) unmark(2);
  }

  bool has_domain() const { return is_marked(3); }
  void clear_domain() { clear_field(3); }
  const std::string& domain() const { return domain_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_domain(Text&& text, Size... size) {
    detail::assign(*mutable_domain(), std::forward<Text>(text), size...);
  }
  std::string* mutable_domain() { mark(3); return domain_.edit(); }
  std::string* release_domain() { return unmark(3) ? domain_.release() : nullptr; }
  void set_allocated_domain(std::string* value) {
    mark(3);
    domain_.reset(value);
    if (value == nullptr) unmark(3);
  }

  bool has_model_version() const { return is_marked(4); }
  void clear_model_version() { clear_field(4); }
  std::int64_t model_version() const { return model_version_; }
  void set_model_version(std::int64_t value) { mark(4); model_version_ = value; }

  bool has_doc_string() const { return is_marked(5); }
  void clear_doc_string() { clear_field(5); }
  const std::string& doc_string() const { return doc_string_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_doc_string(Text&& text, Size... size) {
    detail::assign(*mutable_doc_string(), std::forward<Text>(text), size...);
  }
  std::string* mutable_doc_string() { mark(5); return doc_string_.edit(); }
  std::string* release_doc_string() { return unmark(5) ? doc_string_.release() : nullptr; }
  void set_allocated_doc_string(std::string* value) {
    mark(5);
    doc_string_.reset(value);
    if (value == nullptr) unmark(5);
  }

  bool has_graph() const { return is_marked(6); }
  void clear_graph() { clear_field(6); }
  const GraphProto& graph() const { return *detail::as<GraphProto>(graph_.get(MessageType::graph)); }
  GraphProto* mutable_graph() { mark(6); return detail::as<GraphProto>(graph_.edit(MessageType::graph)); }
  GraphProto* release_graph() { return unmark(6) ? detail::as<GraphProto>(graph_.release()) : nullptr; }
  void set_allocated_graph(GraphProto* value) {
    mark(6);
    graph_.reset(value);
    if (value == nullptr) unmark(6);
  }

  int opset_import_size() const { return opset_import_.size(); }
  void clear_opset_import() { opset_import_.Clear(); }
  const RepeatedPtrField<OperatorSetIdProto>& opset_import() const { return opset_import_; }
  RepeatedPtrField<OperatorSetIdProto>* mutable_opset_import() { return &opset_import_; }
  const OperatorSetIdProto& opset_import(int index) const { return opset_import_.Get(index); }
  OperatorSetIdProto* mutable_opset_import(int index) { return opset_import_.Mutable(index); }
  OperatorSetIdProto* add_opset_import() { return opset_import_.Add(); }

  int metadata_props_size() const { return metadata_props_.size(); }
  void clear_metadata_props() { metadata_props_.Clear(); }
  const RepeatedPtrField<StringStringEntryProto>& metadata_props() const { return metadata_props_; }
  RepeatedPtrField<StringStringEntryProto>* mutable_metadata_props() { return &metadata_props_; }
  const StringStringEntryProto& metadata_props(int index) const { return metadata_props_.Get(index); }
  StringStringEntryProto* mutable_metadata_props(int index) { return metadata_props_.Mutable(index); }
  StringStringEntryProto* add_metadata_props() { return metadata_props_.Add(); }

  int training_info_size() const { return training_info_.size(); }
  void clear_training_info() { training_info_.Clear(); }
  const RepeatedPtrField<TrainingInfoProto>& training_info() const { return training_info_; }
  RepeatedPtrField<TrainingInfoProto>* mutable_training_info() { return &training_info_; }
  const TrainingInfoProto& training_info(int index) const { return training_info_.Get(index); }
  TrainingInfoProto* mutable_training_info(int index) { return training_info_.Mutable(index); }
  TrainingInfoProto* add_training_info() { return training_info_.Add(); }

  int functions_size() const { return functions_.size(); }
  void clear_functions() { functions_.Clear(); }
  const RepeatedPtrField<FunctionProto>& functions() const { return functions_; }
  RepeatedPtrField<FunctionProto>* mutable_functions() { return &functions_; }
  const FunctionProto& functions(int index) const { return functions_.Get(index); }
  FunctionProto* mutable_functions(int index) { return functions_.Mutable(index); }
  FunctionProto* add_functions() { return functions_.Add(); }

  int configuration_size() const { return configuration_.size(); }
  void clear_configuration() { configuration_.Clear(); }
  const RepeatedPtrField<DeviceConfigurationProto>& configuration() const { return configuration_; }
  RepeatedPtrField<DeviceConfigurationProto>* mutable_configuration() { return &configuration_; }
  const DeviceConfigurationProto& configuration(int index) const { return configuration_.Get(index); }
  DeviceConfigurationProto* mutable_configuration(int index) { return configuration_.Mutable(index); }
  DeviceConfigurationProto* add_configuration() { return configuration_.Add(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::model>;

  std::int64_t ir_version_{};
  detail::StringField producer_name_{};
  detail::StringField producer_version_{};
  detail::StringField domain_{};
  std::int64_t model_version_{};
  detail::StringField doc_string_{};
  detail::MessageField graph_{};
  union { RepeatedPtrField<OperatorSetIdProto> opset_import_{}; };
  union { RepeatedPtrField<StringStringEntryProto> metadata_props_{}; };
  union { RepeatedPtrField<TrainingInfoProto> training_info_{}; };
  union { RepeatedPtrField<FunctionProto> functions_{}; };
  union { RepeatedPtrField<DeviceConfigurationProto> configuration_{}; };
};

class DeviceConfigurationProto : public Message {
 public:
  DeviceConfigurationProto() noexcept : Message(MessageType::device_configuration) {}
  DeviceConfigurationProto(const DeviceConfigurationProto& other) : DeviceConfigurationProto() { MergeFrom(other); }
  DeviceConfigurationProto(DeviceConfigurationProto&& other) noexcept : DeviceConfigurationProto() { Swap(&other); }
  DeviceConfigurationProto& operator=(const DeviceConfigurationProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  DeviceConfigurationProto& operator=(DeviceConfigurationProto&& other) noexcept { Swap(&other); return *this; }
  ~DeviceConfigurationProto() {}

  static const DeviceConfigurationProto& default_instance() {
    return *detail::as<DeviceConfigurationProto>(detail::default_message(MessageType::device_configuration));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::device_configuration); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  DeviceConfigurationProto* New(Arena* = nullptr) const { return new DeviceConfigurationProto; }
  void Swap(DeviceConfigurationProto* other) noexcept { swap_fields(*other); }
  friend void swap(DeviceConfigurationProto& a, DeviceConfigurationProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kNameFieldNumber = 1,
    kNumDevicesFieldNumber = 2,
    kDeviceFieldNumber = 3,
  };

  bool has_name() const { return is_marked(0); }
  void clear_name() { clear_field(0); }
  const std::string& name() const { return name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_name(Text&& text, Size... size) {
    detail::assign(*mutable_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_name() { mark(0); return name_.edit(); }
  std::string* release_name() { return unmark(0) ? name_.release() : nullptr; }
  void set_allocated_name(std::string* value) {
    mark(0);
    name_.reset(value);
    if (value == nullptr) unmark(0);
  }

  bool has_num_devices() const { return is_marked(1); }
  void clear_num_devices() { clear_field(1); }
  std::int32_t num_devices() const { return num_devices_; }
  void set_num_devices(std::int32_t value) { mark(1); num_devices_ = value; }

  int device_size() const { return device_.size(); }
  void clear_device() { device_.Clear(); }
  const RepeatedPtrField<std::string>& device() const { return device_; }
  RepeatedPtrField<std::string>* mutable_device() { return &device_; }
  const std::string& device(int index) const { return device_.Get(index); }
  std::string* mutable_device(int index) { return device_.Mutable(index); }
  std::string* add_device() { return device_.Add(); }
  template <class Text = const std::string&, class... Size>
  void set_device(int index, Text&& text, Size... size) {
    detail::assign(*mutable_device(index), std::forward<Text>(text), size...);
  }
  template <class Text = const std::string&, class... Size>
  void add_device(Text&& text, Size... size) {
    detail::assign(*add_device(), std::forward<Text>(text), size...);
  }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::device_configuration>;

  std::int32_t num_devices_{};
  detail::StringField name_{};
  union { RepeatedPtrField<std::string> device_{}; };
};

class StringStringEntryProto : public Message {
 public:
  StringStringEntryProto() noexcept : Message(MessageType::string_string_entry) {}
  StringStringEntryProto(const StringStringEntryProto& other) : StringStringEntryProto() { MergeFrom(other); }
  StringStringEntryProto(StringStringEntryProto&& other) noexcept : StringStringEntryProto() { Swap(&other); }
  StringStringEntryProto& operator=(const StringStringEntryProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  StringStringEntryProto& operator=(StringStringEntryProto&& other) noexcept { Swap(&other); return *this; }
  ~StringStringEntryProto() {}

  static const StringStringEntryProto& default_instance() {
    return *detail::as<StringStringEntryProto>(detail::default_message(MessageType::string_string_entry));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::string_string_entry); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  StringStringEntryProto* New(Arena* = nullptr) const { return new StringStringEntryProto; }
  void Swap(StringStringEntryProto* other) noexcept { swap_fields(*other); }
  friend void swap(StringStringEntryProto& a, StringStringEntryProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kKeyFieldNumber = 1,
    kValueFieldNumber = 2,
  };

  bool has_key() const { return is_marked(0); }
  void clear_key() { clear_field(0); }
  const std::string& key() const { return key_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_key(Text&& text, Size... size) {
    detail::assign(*mutable_key(), std::forward<Text>(text), size...);
  }
  std::string* mutable_key() { mark(0); return key_.edit(); }
  std::string* release_key() { return unmark(0) ? key_.release() : nullptr; }
  void set_allocated_key(std::string* value) {
    mark(0);
    key_.reset(value);
    if (value == nullptr) unmark(0);
  }

  bool has_value() const { return is_marked(1); }
  void clear_value() { clear_field(1); }
  const std::string& value() const { return value_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_value(Text&& text, Size... size) {
    detail::assign(*mutable_value(), std::forward<Text>(text), size...);
  }
  std::string* mutable_value() { mark(1); return value_.edit(); }
  std::string* release_value() { return unmark(1) ? value_.release() : nullptr; }
  void set_allocated_value(std::string* value) {
    mark(1);
    value_.reset(value);
    if (value == nullptr) unmark(1);
  }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::string_string_entry>;

  detail::StringField key_{};
  detail::StringField value_{};
};

class TensorAnnotation : public Message {
 public:
  TensorAnnotation() noexcept : Message(MessageType::tensor_annotation) {}
  TensorAnnotation(const TensorAnnotation& other) : TensorAnnotation() { MergeFrom(other); }
  TensorAnnotation(TensorAnnotation&& other) noexcept : TensorAnnotation() { Swap(&other); }
  TensorAnnotation& operator=(const TensorAnnotation& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  TensorAnnotation& operator=(TensorAnnotation&& other) noexcept { Swap(&other); return *this; }
  ~TensorAnnotation() {}

  static const TensorAnnotation& default_instance() {
    return *detail::as<TensorAnnotation>(detail::default_message(MessageType::tensor_annotation));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::tensor_annotation); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  TensorAnnotation* New(Arena* = nullptr) const { return new TensorAnnotation; }
  void Swap(TensorAnnotation* other) noexcept { swap_fields(*other); }
  friend void swap(TensorAnnotation& a, TensorAnnotation& b) noexcept { a.Swap(&b); }

  enum : int {
    kTensorNameFieldNumber = 1,
    kQuantParameterTensorNamesFieldNumber = 2,
  };

  bool has_tensor_name() const { return is_marked(0); }
  void clear_tensor_name() { clear_field(0); }
  const std::string& tensor_name() const { return tensor_name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_tensor_name(Text&& text, Size... size) {
    detail::assign(*mutable_tensor_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_tensor_name() { mark(0); return tensor_name_.edit(); }
  std::string* release_tensor_name() { return unmark(0) ? tensor_name_.release() : nullptr; }
  void set_allocated_tensor_name(std::string* value) {
    mark(0);
    tensor_name_.reset(value);
    if (value == nullptr) unmark(0);
  }

  int quant_parameter_tensor_names_size() const { return quant_parameter_tensor_names_.size(); }
  void clear_quant_parameter_tensor_names() { quant_parameter_tensor_names_.Clear(); }
  const RepeatedPtrField<StringStringEntryProto>& quant_parameter_tensor_names() const { return quant_parameter_tensor_names_; }
  RepeatedPtrField<StringStringEntryProto>* mutable_quant_parameter_tensor_names() { return &quant_parameter_tensor_names_; }
  const StringStringEntryProto& quant_parameter_tensor_names(int index) const { return quant_parameter_tensor_names_.Get(index); }
  StringStringEntryProto* mutable_quant_parameter_tensor_names(int index) { return quant_parameter_tensor_names_.Mutable(index); }
  StringStringEntryProto* add_quant_parameter_tensor_names() { return quant_parameter_tensor_names_.Add(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::tensor_annotation>;

  detail::StringField tensor_name_{};
  union { RepeatedPtrField<StringStringEntryProto> quant_parameter_tensor_names_{}; };
};

class GraphProto : public Message {
 public:
  GraphProto() noexcept : Message(MessageType::graph) {}
  GraphProto(const GraphProto& other) : GraphProto() { MergeFrom(other); }
  GraphProto(GraphProto&& other) noexcept : GraphProto() { Swap(&other); }
  GraphProto& operator=(const GraphProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  GraphProto& operator=(GraphProto&& other) noexcept { Swap(&other); return *this; }
  ~GraphProto() {}

  static const GraphProto& default_instance() {
    return *detail::as<GraphProto>(detail::default_message(MessageType::graph));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::graph); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  GraphProto* New(Arena* = nullptr) const { return new GraphProto; }
  void Swap(GraphProto* other) noexcept { swap_fields(*other); }
  friend void swap(GraphProto& a, GraphProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kNodeFieldNumber = 1,
    kNameFieldNumber = 2,
    kInitializerFieldNumber = 5,
    kDocStringFieldNumber = 10,
    kInputFieldNumber = 11,
    kOutputFieldNumber = 12,
    kValueInfoFieldNumber = 13,
    kQuantizationAnnotationFieldNumber = 14,
    kSparseInitializerFieldNumber = 15,
    kMetadataPropsFieldNumber = 16,
  };

  int node_size() const { return node_.size(); }
  void clear_node() { node_.Clear(); }
  const RepeatedPtrField<NodeProto>& node() const { return node_; }
  RepeatedPtrField<NodeProto>* mutable_node() { return &node_; }
  const NodeProto& node(int index) const { return node_.Get(index); }
  NodeProto* mutable_node(int index) { return node_.Mutable(index); }
  NodeProto* add_node() { return node_.Add(); }

  bool has_name() const { return is_marked(1); }
  void clear_name() { clear_field(1); }
  const std::string& name() const { return name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_name(Text&& text, Size... size) {
    detail::assign(*mutable_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_name() { mark(1); return name_.edit(); }
  std::string* release_name() { return unmark(1) ? name_.release() : nullptr; }
  void set_allocated_name(std::string* value) {
    mark(1);
    name_.reset(value);
    if (value == nullptr) unmark(1);
  }

  int initializer_size() const { return initializer_.size(); }
  void clear_initializer() { initializer_.Clear(); }
  const RepeatedPtrField<TensorProto>& initializer() const { return initializer_; }
  RepeatedPtrField<TensorProto>* mutable_initializer() { return &initializer_; }
  const TensorProto& initializer(int index) const { return initializer_.Get(index); }
  TensorProto* mutable_initializer(int index) { return initializer_.Mutable(index); }
  TensorProto* add_initializer() { return initializer_.Add(); }

  bool has_doc_string() const { return is_marked(3); }
  void clear_doc_string() { clear_field(3); }
  const std::string& doc_string() const { return doc_string_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_doc_string(Text&& text, Size... size) {
    detail::assign(*mutable_doc_string(), std::forward<Text>(text), size...);
  }
  std::string* mutable_doc_string() { mark(3); return doc_string_.edit(); }
  std::string* release_doc_string() { return unmark(3) ? doc_string_.release() : nullptr; }
  void set_allocated_doc_string(std::string* value) {
    mark(3);
    doc_string_.reset(value);
    if (value == nullptr) unmark(3);
  }

  int input_size() const { return input_.size(); }
  void clear_input() { input_.Clear(); }
  const RepeatedPtrField<ValueInfoProto>& input() const { return input_; }
  RepeatedPtrField<ValueInfoProto>* mutable_input() { return &input_; }
  const ValueInfoProto& input(int index) const { return input_.Get(index); }
  ValueInfoProto* mutable_input(int index) { return input_.Mutable(index); }
  ValueInfoProto* add_input() { return input_.Add(); }

  int output_size() const { return output_.size(); }
  void clear_output() { output_.Clear(); }
  const RepeatedPtrField<ValueInfoProto>& output() const { return output_; }
  RepeatedPtrField<ValueInfoProto>* mutable_output() { return &output_; }
  const ValueInfoProto& output(int index) const { return output_.Get(index); }
  ValueInfoProto* mutable_output(int index) { return output_.Mutable(index); }
  ValueInfoProto* add_output() { return output_.Add(); }

  int value_info_size() const { return value_info_.size(); }
  void clear_value_info() { value_info_.Clear(); }
  const RepeatedPtrField<ValueInfoProto>& value_info() const { return value_info_; }
  RepeatedPtrField<ValueInfoProto>* mutable_value_info() { return &value_info_; }
  const ValueInfoProto& value_info(int index) const { return value_info_.Get(index); }
  ValueInfoProto* mutable_value_info(int index) { return value_info_.Mutable(index); }
  ValueInfoProto* add_value_info() { return value_info_.Add(); }

  int quantization_annotation_size() const { return quantization_annotation_.size(); }
  void clear_quantization_annotation() { quantization_annotation_.Clear(); }
  const RepeatedPtrField<TensorAnnotation>& quantization_annotation() const { return quantization_annotation_; }
  RepeatedPtrField<TensorAnnotation>* mutable_quantization_annotation() { return &quantization_annotation_; }
  const TensorAnnotation& quantization_annotation(int index) const { return quantization_annotation_.Get(index); }
  TensorAnnotation* mutable_quantization_annotation(int index) { return quantization_annotation_.Mutable(index); }
  TensorAnnotation* add_quantization_annotation() { return quantization_annotation_.Add(); }

  int sparse_initializer_size() const { return sparse_initializer_.size(); }
  void clear_sparse_initializer() { sparse_initializer_.Clear(); }
  const RepeatedPtrField<SparseTensorProto>& sparse_initializer() const { return sparse_initializer_; }
  RepeatedPtrField<SparseTensorProto>* mutable_sparse_initializer() { return &sparse_initializer_; }
  const SparseTensorProto& sparse_initializer(int index) const { return sparse_initializer_.Get(index); }
  SparseTensorProto* mutable_sparse_initializer(int index) { return sparse_initializer_.Mutable(index); }
  SparseTensorProto* add_sparse_initializer() { return sparse_initializer_.Add(); }

  int metadata_props_size() const { return metadata_props_.size(); }
  void clear_metadata_props() { metadata_props_.Clear(); }
  const RepeatedPtrField<StringStringEntryProto>& metadata_props() const { return metadata_props_; }
  RepeatedPtrField<StringStringEntryProto>* mutable_metadata_props() { return &metadata_props_; }
  const StringStringEntryProto& metadata_props(int index) const { return metadata_props_.Get(index); }
  StringStringEntryProto* mutable_metadata_props(int index) { return metadata_props_.Mutable(index); }
  StringStringEntryProto* add_metadata_props() { return metadata_props_.Add(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::graph>;

  union { RepeatedPtrField<NodeProto> node_{}; };
  detail::StringField name_{};
  union { RepeatedPtrField<TensorProto> initializer_{}; };
  detail::StringField doc_string_{};
  union { RepeatedPtrField<ValueInfoProto> input_{}; };
  union { RepeatedPtrField<ValueInfoProto> output_{}; };
  union { RepeatedPtrField<ValueInfoProto> value_info_{}; };
  union { RepeatedPtrField<TensorAnnotation> quantization_annotation_{}; };
  union { RepeatedPtrField<SparseTensorProto> sparse_initializer_{}; };
  union { RepeatedPtrField<StringStringEntryProto> metadata_props_{}; };
};

class TensorProto : public ::onnxmap::proto::detail::TensorProto_DataLocation_Nested<TensorProto_DataLocation, ::onnxmap::proto::detail::TensorProto_DataType_Nested<TensorProto_DataType, Message>> {
 public:
  TensorProto() noexcept : ::onnxmap::proto::detail::TensorProto_DataLocation_Nested<TensorProto_DataLocation, ::onnxmap::proto::detail::TensorProto_DataType_Nested<TensorProto_DataType, Message>>(MessageType::tensor) {}
  TensorProto(const TensorProto& other) : TensorProto() { MergeFrom(other); }
  TensorProto(TensorProto&& other) noexcept : TensorProto() { Swap(&other); }
  TensorProto& operator=(const TensorProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  TensorProto& operator=(TensorProto&& other) noexcept { Swap(&other); return *this; }
  ~TensorProto() {}

  static const TensorProto& default_instance() {
    return *detail::as<TensorProto>(detail::default_message(MessageType::tensor));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::tensor); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  TensorProto* New(Arena* = nullptr) const { return new TensorProto; }
  void Swap(TensorProto* other) noexcept { swap_fields(*other); }
  friend void swap(TensorProto& a, TensorProto& b) noexcept { a.Swap(&b); }
  using Segment = TensorProto_Segment;

  enum : int {
    kDimsFieldNumber = 1,
    kDataTypeFieldNumber = 2,
    kSegmentFieldNumber = 3,
    kFloatDataFieldNumber = 4,
    kInt32DataFieldNumber = 5,
    kStringDataFieldNumber = 6,
    kInt64DataFieldNumber = 7,
    kNameFieldNumber = 8,
    kRawDataFieldNumber = 9,
    kDoubleDataFieldNumber = 10,
    kUint64DataFieldNumber = 11,
    kDocStringFieldNumber = 12,
    kExternalDataFieldNumber = 13,
    kDataLocationFieldNumber = 14,
    kMetadataPropsFieldNumber = 16,
  };

  int dims_size() const { return dims_.size(); }
  void clear_dims() { dims_.Clear(); }
  const RepeatedField<std::int64_t>& dims() const { return dims_; }
  RepeatedField<std::int64_t>* mutable_dims() { return &dims_; }
  std::int64_t dims(int index) const { return dims_.Get(index); }
  void set_dims(int index, std::int64_t value) { dims_.Set(index, value); }
  void add_dims(std::int64_t value) { dims_.Add(value); }

  bool has_data_type() const { return is_marked(1); }
  void clear_data_type() { clear_field(1); }
  std::int32_t data_type() const { return data_type_; }
  void set_data_type(std::int32_t value) { mark(1); data_type_ = value; }

  bool has_segment() const { return is_marked(2); }
  void clear_segment() { clear_field(2); }
  const TensorProto_Segment& segment() const { return *detail::as<TensorProto_Segment>(segment_.get(MessageType::segment)); }
  TensorProto_Segment* mutable_segment() { mark(2); return detail::as<TensorProto_Segment>(segment_.edit(MessageType::segment)); }
  TensorProto_Segment* release_segment() { return unmark(2) ? detail::as<TensorProto_Segment>(segment_.release()) : nullptr; }
  void set_allocated_segment(TensorProto_Segment* value) {
    mark(2);
    segment_.reset(value);
    if (value == nullptr) unmark(2);
  }

  int float_data_size() const { return float_data_.size(); }
  void clear_float_data() { float_data_.Clear(); }
  const RepeatedField<float>& float_data() const { return float_data_; }
  RepeatedField<float>* mutable_float_data() { return &float_data_; }
  float float_data(int index) const { return float_data_.Get(index); }
  void set_float_data(int index, float value) { float_data_.Set(index, value); }
  void add_float_data(float value) { float_data_.Add(value); }

  int int32_data_size() const { return int32_data_.size(); }
  void clear_int32_data() { int32_data_.Clear(); }
  const RepeatedField<std::int32_t>& int32_data() const { return int32_data_; }
  RepeatedField<std::int32_t>* mutable_int32_data() { return &int32_data_; }
  std::int32_t int32_data(int index) const { return int32_data_.Get(index); }
  void set_int32_data(int index, std::int32_t value) { int32_data_.Set(index, value); }
  void add_int32_data(std::int32_t value) { int32_data_.Add(value); }

  int string_data_size() const { return string_data_.size(); }
  void clear_string_data() { string_data_.Clear(); }
  const RepeatedPtrField<std::string>& string_data() const { return string_data_; }
  RepeatedPtrField<std::string>* mutable_string_data() { return &string_data_; }
  const std::string& string_data(int index) const { return string_data_.Get(index); }
  std::string* mutable_string_data(int index) { return string_data_.Mutable(index); }
  std::string* add_string_data() { return string_data_.Add(); }
  template <class Text = const std::string&, class... Size>
  void set_string_data(int index, Text&& text, Size... size) {
    detail::assign(*mutable_string_data(index), std::forward<Text>(text), size...);
  }
  template <class Text = const std::string&, class... Size>
  void add_string_data(Text&& text, Size... size) {
    detail::assign(*add_string_data(), std::forward<Text>(text), size...);
  }

  int int64_data_size() const { return int64_data_.size(); }
  void clear_int64_data() { int64_data_.Clear(); }
  const RepeatedField<std::int64_t>& int64_data() const { return int64_data_; }
  RepeatedField<std::int64_t>* mutable_int64_data() { return &int64_data_; }
  std::int64_t int64_data(int index) const { return int64_data_.Get(index); }
  void set_int64_data(int index, std::int64_t value) { int64_data_.Set(index, value); }
  void add_int64_data(std::int64_t value) { int64_data_.Add(value); }

  bool has_name() const { return is_marked(7); }
  void clear_name() { clear_field(7); }
  const std::string& name() const { return name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_name(Text&& text, Size... size) {
    detail::assign(*mutable_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_name() { mark(7); return name_.edit(); }
  std::string* release_name() { return unmark(7) ? name_.release() : nullptr; }
  void set_allocated_name(std::string* value) {
    mark(7);
    name_.reset(value);
    if (value == nullptr) unmark(7);
  }

  bool has_raw_data() const { return is_marked(8); }
  void clear_raw_data() { clear_field(8); }
  const RawData& raw_data() const { return raw_data_; }
  template <class Text = const std::string&, class... Size>
  void set_raw_data(Text&& text, Size... size) {
    raw_data_.set(std::forward<Text>(text), size...);
    mark(8);
  }
  std::string* mutable_raw_data() { mark(8); return raw_data_.mutable_str(); }
  std::string* release_raw_data() { return unmark(8) ? raw_data_.release() : nullptr; }
  void set_allocated_raw_data(std::string* value) {
    mark(8);
    raw_data_.reset(value);
    if (value == nullptr) unmark(8);
  }

  int double_data_size() const { return double_data_.size(); }
  void clear_double_data() { double_data_.Clear(); }
  const RepeatedField<double>& double_data() const { return double_data_; }
  RepeatedField<double>* mutable_double_data() { return &double_data_; }
  double double_data(int index) const { return double_data_.Get(index); }
  void set_double_data(int index, double value) { double_data_.Set(index, value); }
  void add_double_data(double value) { double_data_.Add(value); }

  int uint64_data_size() const { return uint64_data_.size(); }
  void clear_uint64_data() { uint64_data_.Clear(); }
  const RepeatedField<std::uint64_t>& uint64_data() const { return uint64_data_; }
  RepeatedField<std::uint64_t>* mutable_uint64_data() { return &uint64_data_; }
  std::uint64_t uint64_data(int index) const { return uint64_data_.Get(index); }
  void set_uint64_data(int index, std::uint64_t value) { uint64_data_.Set(index, value); }
  void add_uint64_data(std::uint64_t value) { uint64_data_.Add(value); }

  bool has_doc_string() const { return is_marked(11); }
  void clear_doc_string() { clear_field(11); }
  const std::string& doc_string() const { return doc_string_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_doc_string(Text&& text, Size... size) {
    detail::assign(*mutable_doc_string(), std::forward<Text>(text), size...);
  }
  std::string* mutable_doc_string() { mark(11); return doc_string_.edit(); }
  std::string* release_doc_string() { return unmark(11) ? doc_string_.release() : nullptr; }
  void set_allocated_doc_string(std::string* value) {
    mark(11);
    doc_string_.reset(value);
    if (value == nullptr) unmark(11);
  }

  int external_data_size() const { return external_data_.size(); }
  void clear_external_data() { external_data_.Clear(); }
  const RepeatedPtrField<StringStringEntryProto>& external_data() const { return external_data_; }
  RepeatedPtrField<StringStringEntryProto>* mutable_external_data() { return &external_data_; }
  const StringStringEntryProto& external_data(int index) const { return external_data_.Get(index); }
  StringStringEntryProto* mutable_external_data(int index) { return external_data_.Mutable(index); }
  StringStringEntryProto* add_external_data() { return external_data_.Add(); }

  bool has_data_location() const { return is_marked(13); }
  void clear_data_location() { clear_field(13); }
  TensorProto_DataLocation data_location() const { return static_cast<TensorProto_DataLocation>(data_location_); }
  void set_data_location(TensorProto_DataLocation value) { mark(13); data_location_ = value; }

  int metadata_props_size() const { return metadata_props_.size(); }
  void clear_metadata_props() { metadata_props_.Clear(); }
  const RepeatedPtrField<StringStringEntryProto>& metadata_props() const { return metadata_props_; }
  RepeatedPtrField<StringStringEntryProto>* mutable_metadata_props() { return &metadata_props_; }
  const StringStringEntryProto& metadata_props(int index) const { return metadata_props_.Get(index); }
  StringStringEntryProto* mutable_metadata_props(int index) { return metadata_props_.Mutable(index); }
  StringStringEntryProto* add_metadata_props() { return metadata_props_.Add(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::tensor>;

  std::int32_t data_type_{};
  std::int32_t data_location_{};
  union { RepeatedField<std::int64_t> dims_{}; };
  detail::MessageField segment_{};
  union { RepeatedField<float> float_data_{}; };
  union { RepeatedField<std::int32_t> int32_data_{}; };
  union { RepeatedPtrField<std::string> string_data_{}; };
  union { RepeatedField<std::int64_t> int64_data_{}; };
  detail::StringField name_{};
  union { RawData raw_data_{}; };
  union { RepeatedField<double> double_data_{}; };
  union { RepeatedField<std::uint64_t> uint64_data_{}; };
  detail::StringField doc_string_{};
  union { RepeatedPtrField<StringStringEntryProto> external_data_{}; };
  union { RepeatedPtrField<StringStringEntryProto> metadata_props_{}; };
  detail::Deferred* origin_{};  ///< Knows where data files are.
};

class TensorProto_Segment : public Message {
 public:
  TensorProto_Segment() noexcept : Message(MessageType::segment) {}
  TensorProto_Segment(const TensorProto_Segment& other) : TensorProto_Segment() { MergeFrom(other); }
  TensorProto_Segment(TensorProto_Segment&& other) noexcept : TensorProto_Segment() { Swap(&other); }
  TensorProto_Segment& operator=(const TensorProto_Segment& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  TensorProto_Segment& operator=(TensorProto_Segment&& other) noexcept { Swap(&other); return *this; }
  ~TensorProto_Segment() {}

  static const TensorProto_Segment& default_instance() {
    return *detail::as<TensorProto_Segment>(detail::default_message(MessageType::segment));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::segment); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  TensorProto_Segment* New(Arena* = nullptr) const { return new TensorProto_Segment; }
  void Swap(TensorProto_Segment* other) noexcept { swap_fields(*other); }
  friend void swap(TensorProto_Segment& a, TensorProto_Segment& b) noexcept { a.Swap(&b); }

  enum : int {
    kBeginFieldNumber = 1,
    kEndFieldNumber = 2,
  };

  bool has_begin() const { return is_marked(0); }
  void clear_begin() { clear_field(0); }
  std::int64_t begin() const { return begin_; }
  void set_begin(std::int64_t value) { mark(0); begin_ = value; }

  bool has_end() const { return is_marked(1); }
  void clear_end() { clear_field(1); }
  std::int64_t end() const { return end_; }
  void set_end(std::int64_t value) { mark(1); end_ = value; }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::segment>;

  std::int64_t begin_{};
  std::int64_t end_{};
};

class SparseTensorProto : public Message {
 public:
  SparseTensorProto() noexcept : Message(MessageType::sparse_tensor) {}
  SparseTensorProto(const SparseTensorProto& other) : SparseTensorProto() { MergeFrom(other); }
  SparseTensorProto(SparseTensorProto&& other) noexcept : SparseTensorProto() { Swap(&other); }
  SparseTensorProto& operator=(const SparseTensorProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  SparseTensorProto& operator=(SparseTensorProto&& other) noexcept { Swap(&other); return *this; }
  ~SparseTensorProto() {}

  static const SparseTensorProto& default_instance() {
    return *detail::as<SparseTensorProto>(detail::default_message(MessageType::sparse_tensor));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::sparse_tensor); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  SparseTensorProto* New(Arena* = nullptr) const { return new SparseTensorProto; }
  void Swap(SparseTensorProto* other) noexcept { swap_fields(*other); }
  friend void swap(SparseTensorProto& a, SparseTensorProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kValuesFieldNumber = 1,
    kIndicesFieldNumber = 2,
    kDimsFieldNumber = 3,
  };

  bool has_values() const { return is_marked(0); }
  void clear_values() { clear_field(0); }
  const TensorProto& values() const { return *detail::as<TensorProto>(values_.get(MessageType::tensor)); }
  TensorProto* mutable_values() { mark(0); return detail::as<TensorProto>(values_.edit(MessageType::tensor)); }
  TensorProto* release_values() { return unmark(0) ? detail::as<TensorProto>(values_.release()) : nullptr; }
  void set_allocated_values(TensorProto* value) {
    mark(0);
    values_.reset(value);
    if (value == nullptr) unmark(0);
  }

  bool has_indices() const { return is_marked(1); }
  void clear_indices() { clear_field(1); }
  const TensorProto& indices() const { return *detail::as<TensorProto>(indices_.get(MessageType::tensor)); }
  TensorProto* mutable_indices() { mark(1); return detail::as<TensorProto>(indices_.edit(MessageType::tensor)); }
  TensorProto* release_indices() { return unmark(1) ? detail::as<TensorProto>(indices_.release()) : nullptr; }
  void set_allocated_indices(TensorProto* value) {
    mark(1);
    indices_.reset(value);
    if (value == nullptr) unmark(1);
  }

  int dims_size() const { return dims_.size(); }
  void clear_dims() { dims_.Clear(); }
  const RepeatedField<std::int64_t>& dims() const { return dims_; }
  RepeatedField<std::int64_t>* mutable_dims() { return &dims_; }
  std::int64_t dims(int index) const { return dims_.Get(index); }
  void set_dims(int index, std::int64_t value) { dims_.Set(index, value); }
  void add_dims(std::int64_t value) { dims_.Add(value); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::sparse_tensor>;

  detail::MessageField values_{};
  detail::MessageField indices_{};
  union { RepeatedField<std::int64_t> dims_{}; };
};

class TensorShapeProto : public Message {
 public:
  TensorShapeProto() noexcept : Message(MessageType::tensor_shape) {}
  TensorShapeProto(const TensorShapeProto& other) : TensorShapeProto() { MergeFrom(other); }
  TensorShapeProto(TensorShapeProto&& other) noexcept : TensorShapeProto() { Swap(&other); }
  TensorShapeProto& operator=(const TensorShapeProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  TensorShapeProto& operator=(TensorShapeProto&& other) noexcept { Swap(&other); return *this; }
  ~TensorShapeProto() {}

  static const TensorShapeProto& default_instance() {
    return *detail::as<TensorShapeProto>(detail::default_message(MessageType::tensor_shape));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::tensor_shape); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  TensorShapeProto* New(Arena* = nullptr) const { return new TensorShapeProto; }
  void Swap(TensorShapeProto* other) noexcept { swap_fields(*other); }
  friend void swap(TensorShapeProto& a, TensorShapeProto& b) noexcept { a.Swap(&b); }
  using Dimension = TensorShapeProto_Dimension;

  enum : int {
    kDimFieldNumber = 1,
  };

  int dim_size() const { return dim_.size(); }
  void clear_dim() { dim_.Clear(); }
  const RepeatedPtrField<TensorShapeProto_Dimension>& dim() const { return dim_; }
  RepeatedPtrField<TensorShapeProto_Dimension>* mutable_dim() { return &dim_; }
  const TensorShapeProto_Dimension& dim(int index) const { return dim_.Get(index); }
  TensorShapeProto_Dimension* mutable_dim(int index) { return dim_.Mutable(index); }
  TensorShapeProto_Dimension* add_dim() { return dim_.Add(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::tensor_shape>;

  union { RepeatedPtrField<TensorShapeProto_Dimension> dim_{}; };
};

class TensorShapeProto_Dimension : public Message {
 public:
  TensorShapeProto_Dimension() noexcept : Message(MessageType::dimension) {}
  TensorShapeProto_Dimension(const TensorShapeProto_Dimension& other) : TensorShapeProto_Dimension() { MergeFrom(other); }
  TensorShapeProto_Dimension(TensorShapeProto_Dimension&& other) noexcept : TensorShapeProto_Dimension() { Swap(&other); }
  TensorShapeProto_Dimension& operator=(const TensorShapeProto_Dimension& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  TensorShapeProto_Dimension& operator=(TensorShapeProto_Dimension&& other) noexcept { Swap(&other); return *this; }
  ~TensorShapeProto_Dimension() {}

  static const TensorShapeProto_Dimension& default_instance() {
    return *detail::as<TensorShapeProto_Dimension>(detail::default_message(MessageType::dimension));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::dimension); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  TensorShapeProto_Dimension* New(Arena* = nullptr) const { return new TensorShapeProto_Dimension; }
  void Swap(TensorShapeProto_Dimension* other) noexcept { swap_fields(*other); }
  friend void swap(TensorShapeProto_Dimension& a, TensorShapeProto_Dimension& b) noexcept { a.Swap(&b); }

  enum : int {
    kDimValueFieldNumber = 1,
    kDimParamFieldNumber = 2,
    kDenotationFieldNumber = 3,
  };

  bool has_dim_value() const { return is_marked(0); }
  void clear_dim_value() { clear_field(0); }
  std::int64_t dim_value() const { return is_marked(0) ? dim_value_ : 0; }
  void set_dim_value(std::int64_t value) { choose(0); dim_value_ = value; }

  bool has_dim_param() const { return is_marked(1); }
  void clear_dim_param() { clear_field(1); }
  const std::string& dim_param() const { return is_marked(1) ? dim_param_.get() : detail::empty_string(); }
  template <class Text = const std::string&, class... Size>
  void set_dim_param(Text&& text, Size... size) {
    detail::assign(*mutable_dim_param(), std::forward<Text>(text), size...);
  }
  std::string* mutable_dim_param() { choose(1); return dim_param_.edit(); }
  std::string* release_dim_param() { return unmark(1) ? dim_param_.release() : nullptr; }
  void set_allocated_dim_param(std::string* value) {
    choose(1);
    dim_param_.reset(value);
    if (value == nullptr) unmark(1);
  }

  bool has_denotation() const { return is_marked(2); }
  void clear_denotation() { clear_field(2); }
  const std::string& denotation() const { return denotation_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_denotation(Text&& text, Size... size) {
    detail::assign(*mutable_denotation(), std::forward<Text>(text), size...);
  }
  std::string* mutable_denotation() { mark(2); return denotation_.edit(); }
  std::string* release_denotation() { return unmark(2) ? denotation_.release() : nullptr; }
  void set_allocated_denotation(std::string* value) {
    mark(2);
    denotation_.reset(value);
    if (value == nullptr) unmark(2);
  }

  enum ValueCase { kDimValue = 1, kDimParam = 2, VALUE_NOT_SET = 0 };
  ValueCase value_case() const {
    if (has_dim_value()) return kDimValue;
    if (has_dim_param()) return kDimParam;
    return VALUE_NOT_SET;
  }
  void clear_value() { clear_choice(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::dimension>;

  detail::StringField denotation_{};
  union {
    std::int64_t dim_value_{};
    detail::StringField dim_param_;
  };
};

class TypeProto : public Message {
 public:
  TypeProto() noexcept : Message(MessageType::type) {}
  TypeProto(const TypeProto& other) : TypeProto() { MergeFrom(other); }
  TypeProto(TypeProto&& other) noexcept : TypeProto() { Swap(&other); }
  TypeProto& operator=(const TypeProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  TypeProto& operator=(TypeProto&& other) noexcept { Swap(&other); return *this; }
  ~TypeProto() {}

  static const TypeProto& default_instance() {
    return *detail::as<TypeProto>(detail::default_message(MessageType::type));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::type); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  TypeProto* New(Arena* = nullptr) const { return new TypeProto; }
  void Swap(TypeProto* other) noexcept { swap_fields(*other); }
  friend void swap(TypeProto& a, TypeProto& b) noexcept { a.Swap(&b); }
  using Tensor = TypeProto_Tensor;
  using Sequence = TypeProto_Sequence;
  using Map = TypeProto_Map;
  using Optional = TypeProto_Optional;
  using SparseTensor = TypeProto_SparseTensor;
  using Opaque = TypeProto_Opaque;

  enum : int {
    kTensorTypeFieldNumber = 1,
    kSequenceTypeFieldNumber = 4,
    kMapTypeFieldNumber = 5,
    kDenotationFieldNumber = 6,
    kOpaqueTypeFieldNumber = 7,
    kSparseTensorTypeFieldNumber = 8,
    kOptionalTypeFieldNumber = 9,
  };

  bool has_tensor_type() const { return is_marked(0); }
  void clear_tensor_type() { clear_field(0); }
  const TypeProto_Tensor& tensor_type() const { return *detail::as<TypeProto_Tensor>(is_marked(0) ? tensor_type_.get(MessageType::tensor_type) : detail::default_message(MessageType::tensor_type)); }
  TypeProto_Tensor* mutable_tensor_type() { choose(0); return detail::as<TypeProto_Tensor>(tensor_type_.edit(MessageType::tensor_type)); }
  TypeProto_Tensor* release_tensor_type() { return unmark(0) ? detail::as<TypeProto_Tensor>(tensor_type_.release()) : nullptr; }
  void set_allocated_tensor_type(TypeProto_Tensor* value) {
    choose(0);
    tensor_type_.reset(value);
    if (value == nullptr) unmark(0);
  }

  bool has_sequence_type() const { return is_marked(1); }
  void clear_sequence_type() { clear_field(1); }
  const TypeProto_Sequence& sequence_type() const { return *detail::as<TypeProto_Sequence>(is_marked(1) ? sequence_type_.get(MessageType::sequence_type) : detail::default_message(MessageType::sequence_type)); }
  TypeProto_Sequence* mutable_sequence_type() { choose(1); return detail::as<TypeProto_Sequence>(sequence_type_.edit(MessageType::sequence_type)); }
  TypeProto_Sequence* release_sequence_type() { return unmark(1) ? detail::as<TypeProto_Sequence>(sequence_type_.release()) : nullptr; }
  void set_allocated_sequence_type(TypeProto_Sequence* value) {
    choose(1);
    sequence_type_.reset(value);
    if (value == nullptr) unmark(1);
  }

  bool has_map_type() const { return is_marked(2); }
  void clear_map_type() { clear_field(2); }
  const TypeProto_Map& map_type() const { return *detail::as<TypeProto_Map>(is_marked(2) ? map_type_.get(MessageType::map_type) : detail::default_message(MessageType::map_type)); }
  TypeProto_Map* mutable_map_type() { choose(2); return detail::as<TypeProto_Map>(map_type_.edit(MessageType::map_type)); }
  TypeProto_Map* release_map_type() { return unmark(2) ? detail::as<TypeProto_Map>(map_type_.release()) : nullptr; }
  void set_allocated_map_type(TypeProto_Map* value) {
    choose(2);
    map_type_.reset(value);
    if (value == nullptr) unmark(2);
  }

  bool has_denotation() const { return is_marked(3); }
  void clear_denotation() { clear_field(3); }
  const std::string& denotation() const { return denotation_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_denotation(Text&& text, Size... size) {
    detail::assign(*mutable_denotation(), std::forward<Text>(text), size...);
  }
  std::string* mutable_denotation() { mark(3); return denotation_.edit(); }
  std::string* release_denotation() { return unmark(3) ? denotation_.release() : nullptr; }
  void set_allocated_denotation(std::string* value) {
    mark(3);
    denotation_.reset(value);
    if (value == nullptr) unmark(3);
  }

  bool has_opaque_type() const { return is_marked(4); }
  void clear_opaque_type() { clear_field(4); }
  const TypeProto_Opaque& opaque_type() const { return *detail::as<TypeProto_Opaque>(is_marked(4) ? opaque_type_.get(MessageType::opaque_type) : detail::default_message(MessageType::opaque_type)); }
  TypeProto_Opaque* mutable_opaque_type() { choose(4); return detail::as<TypeProto_Opaque>(opaque_type_.edit(MessageType::opaque_type)); }
  TypeProto_Opaque* release_opaque_type() { return unmark(4) ? detail::as<TypeProto_Opaque>(opaque_type_.release()) : nullptr; }
  void set_allocated_opaque_type(TypeProto_Opaque* value) {
    choose(4);
    opaque_type_.reset(value);
    if (value == nullptr) unmark(4);
  }

  bool has_sparse_tensor_type() const { return is_marked(5); }
  void clear_sparse_tensor_type() { clear_field(5); }
  const TypeProto_SparseTensor& sparse_tensor_type() const { return *detail::as<TypeProto_SparseTensor>(is_marked(5) ? sparse_tensor_type_.get(MessageType::sparse_tensor_type) : detail::default_message(MessageType::sparse_tensor_type)); }
  TypeProto_SparseTensor* mutable_sparse_tensor_type() { choose(5); return detail::as<TypeProto_SparseTensor>(sparse_tensor_type_.edit(MessageType::sparse_tensor_type)); }
  TypeProto_SparseTensor* release_sparse_tensor_type() { return unmark(5) ? detail::as<TypeProto_SparseTensor>(sparse_tensor_type_.release()) : nullptr; }
  void set_allocated_sparse_tensor_type(TypeProto_SparseTensor* value) {
    choose(5);
    sparse_tensor_type_.reset(value);
    if (value == nullptr) unmark(5);
  }

  bool has_optional_type() const { return is_marked(6); }
  void clear_optional_type() { clear_field(6); }
  const TypeProto_Optional& optional_type() const { return *detail::as<TypeProto_Optional>(is_marked(6) ? optional_type_.get(MessageType::optional_type) : detail::default_message(MessageType::optional_type)); }
  TypeProto_Optional* mutable_optional_type() { choose(6); return detail::as<TypeProto_Optional>(optional_type_.edit(MessageType::optional_type)); }
  TypeProto_Optional* release_optional_type() { return unmark(6) ? detail::as<TypeProto_Optional>(optional_type_.release()) : nullptr; }
  void set_allocated_optional_type(TypeProto_Optional* value) {
    choose(6);
    optional_type_.reset(value);
    if (value == nullptr) unmark(6);
  }

  enum ValueCase { kTensorType = 1, kSequenceType = 4, kMapType = 5, kOpaqueType = 7, kSparseTensorType = 8, kOptionalType = 9, VALUE_NOT_SET = 0 };
  ValueCase value_case() const {
    if (has_tensor_type()) return kTensorType;
    if (has_sequence_type()) return kSequenceType;
    if (has_map_type()) return kMapType;
    if (has_opaque_type()) return kOpaqueType;
    if (has_sparse_tensor_type()) return kSparseTensorType;
    if (has_optional_type()) return kOptionalType;
    return VALUE_NOT_SET;
  }
  void clear_value() { clear_choice(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::type>;

  detail::StringField denotation_{};
  union {
    detail::MessageField tensor_type_{};
    detail::MessageField sequence_type_;
    detail::MessageField map_type_;
    detail::MessageField opaque_type_;
    detail::MessageField sparse_tensor_type_;
    detail::MessageField optional_type_;
  };
};

class TypeProto_Tensor : public Message {
 public:
  TypeProto_Tensor() noexcept : Message(MessageType::tensor_type) {}
  TypeProto_Tensor(const TypeProto_Tensor& other) : TypeProto_Tensor() { MergeFrom(other); }
  TypeProto_Tensor(TypeProto_Tensor&& other) noexcept : TypeProto_Tensor() { Swap(&other); }
  TypeProto_Tensor& operator=(const TypeProto_Tensor& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  TypeProto_Tensor& operator=(TypeProto_Tensor&& other) noexcept { Swap(&other); return *this; }
  ~TypeProto_Tensor() {}

  static const TypeProto_Tensor& default_instance() {
    return *detail::as<TypeProto_Tensor>(detail::default_message(MessageType::tensor_type));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::tensor_type); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  TypeProto_Tensor* New(Arena* = nullptr) const { return new TypeProto_Tensor; }
  void Swap(TypeProto_Tensor* other) noexcept { swap_fields(*other); }
  friend void swap(TypeProto_Tensor& a, TypeProto_Tensor& b) noexcept { a.Swap(&b); }

  enum : int {
    kElemTypeFieldNumber = 1,
    kShapeFieldNumber = 2,
  };

  bool has_elem_type() const { return is_marked(0); }
  void clear_elem_type() { clear_field(0); }
  std::int32_t elem_type() const { return elem_type_; }
  void set_elem_type(std::int32_t value) { mark(0); elem_type_ = value; }

  bool has_shape() const { return is_marked(1); }
  void clear_shape() { clear_field(1); }
  const TensorShapeProto& shape() const { return *detail::as<TensorShapeProto>(shape_.get(MessageType::tensor_shape)); }
  TensorShapeProto* mutable_shape() { mark(1); return detail::as<TensorShapeProto>(shape_.edit(MessageType::tensor_shape)); }
  TensorShapeProto* release_shape() { return unmark(1) ? detail::as<TensorShapeProto>(shape_.release()) : nullptr; }
  void set_allocated_shape(TensorShapeProto* value) {
    mark(1);
    shape_.reset(value);
    if (value == nullptr) unmark(1);
  }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::tensor_type>;

  std::int32_t elem_type_{};
  detail::MessageField shape_{};
};

class TypeProto_Sequence : public Message {
 public:
  TypeProto_Sequence() noexcept : Message(MessageType::sequence_type) {}
  TypeProto_Sequence(const TypeProto_Sequence& other) : TypeProto_Sequence() { MergeFrom(other); }
  TypeProto_Sequence(TypeProto_Sequence&& other) noexcept : TypeProto_Sequence() { Swap(&other); }
  TypeProto_Sequence& operator=(const TypeProto_Sequence& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  TypeProto_Sequence& operator=(TypeProto_Sequence&& other) noexcept { Swap(&other); return *this; }
  ~TypeProto_Sequence() {}

  static const TypeProto_Sequence& default_instance() {
    return *detail::as<TypeProto_Sequence>(detail::default_message(MessageType::sequence_type));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::sequence_type); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  TypeProto_Sequence* New(Arena* = nullptr) const { return new TypeProto_Sequence; }
  void Swap(TypeProto_Sequence* other) noexcept { swap_fields(*other); }
  friend void swap(TypeProto_Sequence& a, TypeProto_Sequence& b) noexcept { a.Swap(&b); }

  enum : int {
    kElemTypeFieldNumber = 1,
  };

  bool has_elem_type() const { return is_marked(0); }
  void clear_elem_type() { clear_field(0); }
  const TypeProto& elem_type() const { return *detail::as<TypeProto>(elem_type_.get(MessageType::type)); }
  TypeProto* mutable_elem_type() { mark(0); return detail::as<TypeProto>(elem_type_.edit(MessageType::type)); }
  TypeProto* release_elem_type() { return unmark(0) ? detail::as<TypeProto>(elem_type_.release()) : nullptr; }
  void set_allocated_elem_type(TypeProto* value) {
    mark(0);
    elem_type_.reset(value);
    if (value == nullptr) unmark(0);
  }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::sequence_type>;

  detail::MessageField elem_type_{};
};

class TypeProto_Map : public Message {
 public:
  TypeProto_Map() noexcept : Message(MessageType::map_type) {}
  TypeProto_Map(const TypeProto_Map& other) : TypeProto_Map() { MergeFrom(other); }
  TypeProto_Map(TypeProto_Map&& other) noexcept : TypeProto_Map() { Swap(&other); }
  TypeProto_Map& operator=(const TypeProto_Map& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  TypeProto_Map& operator=(TypeProto_Map&& other) noexcept { Swap(&other); return *this; }
  ~TypeProto_Map() {}

  static const TypeProto_Map& default_instance() {
    return *detail::as<TypeProto_Map>(detail::default_message(MessageType::map_type));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::map_type); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  TypeProto_Map* New(Arena* = nullptr) const { return new TypeProto_Map; }
  void Swap(TypeProto_Map* other) noexcept { swap_fields(*other); }
  friend void swap(TypeProto_Map& a, TypeProto_Map& b) noexcept { a.Swap(&b); }

  enum : int {
    kKeyTypeFieldNumber = 1,
    kValueTypeFieldNumber = 2,
  };

  bool has_key_type() const { return is_marked(0); }
  void clear_key_type() { clear_field(0); }
  std::int32_t key_type() const { return key_type_; }
  void set_key_type(std::int32_t value) { mark(0); key_type_ = value; }

  bool has_value_type() const { return is_marked(1); }
  void clear_value_type() { clear_field(1); }
  const TypeProto& value_type() const { return *detail::as<TypeProto>(value_type_.get(MessageType::type)); }
  TypeProto* mutable_value_type() { mark(1); return detail::as<TypeProto>(value_type_.edit(MessageType::type)); }
  TypeProto* release_value_type() { return unmark(1) ? detail::as<TypeProto>(value_type_.release()) : nullptr; }
  void set_allocated_value_type(TypeProto* value) {
    mark(1);
    value_type_.reset(value);
    if (value == nullptr) unmark(1);
  }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::map_type>;

  std::int32_t key_type_{};
  detail::MessageField value_type_{};
};

class TypeProto_Optional : public Message {
 public:
  TypeProto_Optional() noexcept : Message(MessageType::optional_type) {}
  TypeProto_Optional(const TypeProto_Optional& other) : TypeProto_Optional() { MergeFrom(other); }
  TypeProto_Optional(TypeProto_Optional&& other) noexcept : TypeProto_Optional() { Swap(&other); }
  TypeProto_Optional& operator=(const TypeProto_Optional& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  TypeProto_Optional& operator=(TypeProto_Optional&& other) noexcept { Swap(&other); return *this; }
  ~TypeProto_Optional() {}

  static const TypeProto_Optional& default_instance() {
    return *detail::as<TypeProto_Optional>(detail::default_message(MessageType::optional_type));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::optional_type); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  TypeProto_Optional* New(Arena* = nullptr) const { return new TypeProto_Optional; }
  void Swap(TypeProto_Optional* other) noexcept { swap_fields(*other); }
  friend void swap(TypeProto_Optional& a, TypeProto_Optional& b) noexcept { a.Swap(&b); }

  enum : int {
    kElemTypeFieldNumber = 1,
  };

  bool has_elem_type() const { return is_marked(0); }
  void clear_elem_type() { clear_field(0); }
  const TypeProto& elem_type() const { return *detail::as<TypeProto>(elem_type_.get(MessageType::type)); }
  TypeProto* mutable_elem_type() { mark(0); return detail::as<TypeProto>(elem_type_.edit(MessageType::type)); }
  TypeProto* release_elem_type() { return unmark(0) ? detail::as<TypeProto>(elem_type_.release()) : nullptr; }
  void set_allocated_elem_type(TypeProto* value) {
    mark(0);
    elem_type_.reset(value);
    if (value == nullptr) unmark(0);
  }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::optional_type>;

  detail::MessageField elem_type_{};
};

class TypeProto_SparseTensor : public Message {
 public:
  TypeProto_SparseTensor() noexcept : Message(MessageType::sparse_tensor_type) {}
  TypeProto_SparseTensor(const TypeProto_SparseTensor& other) : TypeProto_SparseTensor() { MergeFrom(other); }
  TypeProto_SparseTensor(TypeProto_SparseTensor&& other) noexcept : TypeProto_SparseTensor() { Swap(&other); }
  TypeProto_SparseTensor& operator=(const TypeProto_SparseTensor& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  TypeProto_SparseTensor& operator=(TypeProto_SparseTensor&& other) noexcept { Swap(&other); return *this; }
  ~TypeProto_SparseTensor() {}

  static const TypeProto_SparseTensor& default_instance() {
    return *detail::as<TypeProto_SparseTensor>(detail::default_message(MessageType::sparse_tensor_type));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::sparse_tensor_type); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  TypeProto_SparseTensor* New(Arena* = nullptr) const { return new TypeProto_SparseTensor; }
  void Swap(TypeProto_SparseTensor* other) noexcept { swap_fields(*other); }
  friend void swap(TypeProto_SparseTensor& a, TypeProto_SparseTensor& b) noexcept { a.Swap(&b); }

  enum : int {
    kElemTypeFieldNumber = 1,
    kShapeFieldNumber = 2,
  };

  bool has_elem_type() const { return is_marked(0); }
  void clear_elem_type() { clear_field(0); }
  std::int32_t elem_type() const { return elem_type_; }
  void set_elem_type(std::int32_t value) { mark(0); elem_type_ = value; }

  bool has_shape() const { return is_marked(1); }
  void clear_shape() { clear_field(1); }
  const TensorShapeProto& shape() const { return *detail::as<TensorShapeProto>(shape_.get(MessageType::tensor_shape)); }
  TensorShapeProto* mutable_shape() { mark(1); return detail::as<TensorShapeProto>(shape_.edit(MessageType::tensor_shape)); }
  TensorShapeProto* release_shape() { return unmark(1) ? detail::as<TensorShapeProto>(shape_.release()) : nullptr; }
  void set_allocated_shape(TensorShapeProto* value) {
    mark(1);
    shape_.reset(value);
    if (value == nullptr) unmark(1);
  }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::sparse_tensor_type>;

  std::int32_t elem_type_{};
  detail::MessageField shape_{};
};

class TypeProto_Opaque : public Message {
 public:
  TypeProto_Opaque() noexcept : Message(MessageType::opaque_type) {}
  TypeProto_Opaque(const TypeProto_Opaque& other) : TypeProto_Opaque() { MergeFrom(other); }
  TypeProto_Opaque(TypeProto_Opaque&& other) noexcept : TypeProto_Opaque() { Swap(&other); }
  TypeProto_Opaque& operator=(const TypeProto_Opaque& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  TypeProto_Opaque& operator=(TypeProto_Opaque&& other) noexcept { Swap(&other); return *this; }
  ~TypeProto_Opaque() {}

  static const TypeProto_Opaque& default_instance() {
    return *detail::as<TypeProto_Opaque>(detail::default_message(MessageType::opaque_type));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::opaque_type); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  TypeProto_Opaque* New(Arena* = nullptr) const { return new TypeProto_Opaque; }
  void Swap(TypeProto_Opaque* other) noexcept { swap_fields(*other); }
  friend void swap(TypeProto_Opaque& a, TypeProto_Opaque& b) noexcept { a.Swap(&b); }

  enum : int {
    kDomainFieldNumber = 1,
    kNameFieldNumber = 2,
  };

  bool has_domain() const { return is_marked(0); }
  void clear_domain() { clear_field(0); }
  const std::string& domain() const { return domain_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_domain(Text&& text, Size... size) {
    detail::assign(*mutable_domain(), std::forward<Text>(text), size...);
  }
  std::string* mutable_domain() { mark(0); return domain_.edit(); }
  std::string* release_domain() { return unmark(0) ? domain_.release() : nullptr; }
  void set_allocated_domain(std::string* value) {
    mark(0);
    domain_.reset(value);
    if (value == nullptr) unmark(0);
  }

  bool has_name() const { return is_marked(1); }
  void clear_name() { clear_field(1); }
  const std::string& name() const { return name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_name(Text&& text, Size... size) {
    detail::assign(*mutable_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_name() { mark(1); return name_.edit(); }
  std::string* release_name() { return unmark(1) ? name_.release() : nullptr; }
  void set_allocated_name(std::string* value) {
    mark(1);
    name_.reset(value);
    if (value == nullptr) unmark(1);
  }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::opaque_type>;

  detail::StringField domain_{};
  detail::StringField name_{};
};

class OperatorSetIdProto : public Message {
 public:
  OperatorSetIdProto() noexcept : Message(MessageType::operator_set_id) {}
  OperatorSetIdProto(const OperatorSetIdProto& other) : OperatorSetIdProto() { MergeFrom(other); }
  OperatorSetIdProto(OperatorSetIdProto&& other) noexcept : OperatorSetIdProto() { Swap(&other); }
  OperatorSetIdProto& operator=(const OperatorSetIdProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  OperatorSetIdProto& operator=(OperatorSetIdProto&& other) noexcept { Swap(&other); return *this; }
  ~OperatorSetIdProto() {}

  static const OperatorSetIdProto& default_instance() {
    return *detail::as<OperatorSetIdProto>(detail::default_message(MessageType::operator_set_id));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::operator_set_id); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  OperatorSetIdProto* New(Arena* = nullptr) const { return new OperatorSetIdProto; }
  void Swap(OperatorSetIdProto* other) noexcept { swap_fields(*other); }
  friend void swap(OperatorSetIdProto& a, OperatorSetIdProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kDomainFieldNumber = 1,
    kVersionFieldNumber = 2,
  };

  bool has_domain() const { return is_marked(0); }
  void clear_domain() { clear_field(0); }
  const std::string& domain() const { return domain_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_domain(Text&& text, Size... size) {
    detail::assign(*mutable_domain(), std::forward<Text>(text), size...);
  }
  std::string* mutable_domain() { mark(0); return domain_.edit(); }
  std::string* release_domain() { return unmark(0) ? domain_.release() : nullptr; }
  void set_allocated_domain(std::string* value) {
    mark(0);
    domain_.reset(value);
    if (value == nullptr) unmark(0);
  }

  bool has_version() const { return is_marked(1); }
  void clear_version() { clear_field(1); }
  std::int64_t version() const { return version_; }
  void set_version(std::int64_t value) { mark(1); version_ = value; }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::operator_set_id>;

  detail::StringField domain_{};
  std::int64_t version_{};
};

class FunctionProto : public Message {
 public:
  FunctionProto() noexcept : Message(MessageType::function) {}
  FunctionProto(const FunctionProto& other) : FunctionProto() { MergeFrom(other); }
  FunctionProto(FunctionProto&& other) noexcept : FunctionProto() { Swap(&other); }
  FunctionProto& operator=(const FunctionProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  FunctionProto& operator=(FunctionProto&& other) noexcept { Swap(&other); return *this; }
  ~FunctionProto() {}

  static const FunctionProto& default_instance() {
    return *detail::as<FunctionProto>(detail::default_message(MessageType::function));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::function); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  FunctionProto* New(Arena* = nullptr) const { return new FunctionProto; }
  void Swap(FunctionProto* other) noexcept { swap_fields(*other); }
  friend void swap(FunctionProto& a, FunctionProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kNameFieldNumber = 1,
    kInputFieldNumber = 4,
    kOutputFieldNumber = 5,
    kAttributeFieldNumber = 6,
    kNodeFieldNumber = 7,
    kDocStringFieldNumber = 8,
    kOpsetImportFieldNumber = 9,
    kDomainFieldNumber = 10,
    kAttributeProtoFieldNumber = 11,
    kValueInfoFieldNumber = 12,
    kOverloadFieldNumber = 13,
    kMetadataPropsFieldNumber = 14,
  };

  bool has_name() const { return is_marked(0); }
  void clear_name() { clear_field(0); }
  const std::string& name() const { return name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_name(Text&& text, Size... size) {
    detail::assign(*mutable_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_name() { mark(0); return name_.edit(); }
  std::string* release_name() { return unmark(0) ? name_.release() : nullptr; }
  void set_allocated_name(std::string* value) {
    mark(0);
    name_.reset(value);
    if (value == nullptr) unmark(0);
  }

  int input_size() const { return input_.size(); }
  void clear_input() { input_.Clear(); }
  const RepeatedPtrField<std::string>& input() const { return input_; }
  RepeatedPtrField<std::string>* mutable_input() { return &input_; }
  const std::string& input(int index) const { return input_.Get(index); }
  std::string* mutable_input(int index) { return input_.Mutable(index); }
  std::string* add_input() { return input_.Add(); }
  template <class Text = const std::string&, class... Size>
  void set_input(int index, Text&& text, Size... size) {
    detail::assign(*mutable_input(index), std::forward<Text>(text), size...);
  }
  template <class Text = const std::string&, class... Size>
  void add_input(Text&& text, Size... size) {
    detail::assign(*add_input(), std::forward<Text>(text), size...);
  }

  int output_size() const { return output_.size(); }
  void clear_output() { output_.Clear(); }
  const RepeatedPtrField<std::string>& output() const { return output_; }
  RepeatedPtrField<std::string>* mutable_output() { return &output_; }
  const std::string& output(int index) const { return output_.Get(index); }
  std::string* mutable_output(int index) { return output_.Mutable(index); }
  std::string* add_output() { return output_.Add(); }
  template <class Text = const std::string&, class... Size>
  void set_output(int index, Text&& text, Size... size) {
    detail::assign(*mutable_output(index), std::forward<Text>(text), size...);
  }
  template <class Text = const std::string&, class... Size>
  void add_output(Text&& text, Size... size) {
    detail::assign(*add_output(), std::forward<Text>(text), size...);
  }

  int attribute_size() const { return attribute_.size(); }
  void clear_attribute() { attribute_.Clear(); }
  const RepeatedPtrField<std::string>& attribute() const { return attribute_; }
  RepeatedPtrField<std::string>* mutable_attribute() { return &attribute_; }
  const std::string& attribute(int index) const { return attribute_.Get(index); }
  std::string* mutable_attribute(int index) { return attribute_.Mutable(index); }
  std::string* add_attribute() { return attribute_.Add(); }
  template <class Text = const std::string&, class... Size>
  void set_attribute(int index, Text&& text, Size... size) {
    detail::assign(*mutable_attribute(index), std::forward<Text>(text), size...);
  }
  template <class Text = const std::string&, class... Size>
  void add_attribute(Text&& text, Size... size) {
    detail::assign(*add_attribute(), std::forward<Text>(text), size...);
  }

  int node_size() const { return node_.size(); }
  void clear_node() { node_.Clear(); }
  const RepeatedPtrField<NodeProto>& node() const { return node_; }
  RepeatedPtrField<NodeProto>* mutable_node() { return &node_; }
  const NodeProto& node(int index) const { return node_.Get(index); }
  NodeProto* mutable_node(int index) { return node_.Mutable(index); }
  NodeProto* add_node() { return node_.Add(); }

  bool has_doc_string() const { return is_marked(5); }
  void clear_doc_string() { clear_field(5); }
  const std::string& doc_string() const { return doc_string_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_doc_string(Text&& text, Size... size) {
    detail::assign(*mutable_doc_string(), std::forward<Text>(text), size...);
  }
  std::string* mutable_doc_string() { mark(5); return doc_string_.edit(); }
  std::string* release_doc_string() { return unmark(5) ? doc_string_.release() : nullptr; }
  void set_allocated_doc_string(std::string* value) {
    mark(5);
    doc_string_.reset(value);
    if (value == nullptr) unmark(5);
  }

  int opset_import_size() const { return opset_import_.size(); }
  void clear_opset_import() { opset_import_.Clear(); }
  const RepeatedPtrField<OperatorSetIdProto>& opset_import() const { return opset_import_; }
  RepeatedPtrField<OperatorSetIdProto>* mutable_opset_import() { return &opset_import_; }
  const OperatorSetIdProto& opset_import(int index) const { return opset_import_.Get(index); }
  OperatorSetIdProto* mutable_opset_import(int index) { return opset_import_.Mutable(index); }
  OperatorSetIdProto* add_opset_import() { return opset_import_.Add(); }

  bool has_domain() const { return is_marked(7); }
  void clear_domain() { clear_field(7); }
  const std::string& domain() const { return domain_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_domain(Text&& text, Size... size) {
    detail::assign(*mutable_domain(), std::forward<Text>(text), size...);
  }
  std::string* mutable_domain() { mark(7); return domain_.edit(); }
  std::string* release_domain() { return unmark(7) ? domain_.release() : nullptr; }
  void set_allocated_domain(std::string* value) {
    mark(7);
    domain_.reset(value);
    if (value == nullptr) unmark(7);
  }

  int attribute_proto_size() const { return attribute_proto_.size(); }
  void clear_attribute_proto() { attribute_proto_.Clear(); }
  const RepeatedPtrField<AttributeProto>& attribute_proto() const { return attribute_proto_; }
  RepeatedPtrField<AttributeProto>* mutable_attribute_proto() { return &attribute_proto_; }
  const AttributeProto& attribute_proto(int index) const { return attribute_proto_.Get(index); }
  AttributeProto* mutable_attribute_proto(int index) { return attribute_proto_.Mutable(index); }
  AttributeProto* add_attribute_proto() { return attribute_proto_.Add(); }

  int value_info_size() const { return value_info_.size(); }
  void clear_value_info() { value_info_.Clear(); }
  const RepeatedPtrField<ValueInfoProto>& value_info() const { return value_info_; }
  RepeatedPtrField<ValueInfoProto>* mutable_value_info() { return &value_info_; }
  const ValueInfoProto& value_info(int index) const { return value_info_.Get(index); }
  ValueInfoProto* mutable_value_info(int index) { return value_info_.Mutable(index); }
  ValueInfoProto* add_value_info() { return value_info_.Add(); }

  bool has_overload() const { return is_marked(10); }
  void clear_overload() { clear_field(10); }
  const std::string& overload() const { return overload_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_overload(Text&& text, Size... size) {
    detail::assign(*mutable_overload(), std::forward<Text>(text), size...);
  }
  std::string* mutable_overload() { mark(10); return overload_.edit(); }
  std::string* release_overload() { return unmark(10) ? overload_.release() : nullptr; }
  void set_allocated_overload(std::string* value) {
    mark(10);
    overload_.reset(value);
    if (value == nullptr) unmark(10);
  }

  int metadata_props_size() const { return metadata_props_.size(); }
  void clear_metadata_props() { metadata_props_.Clear(); }
  const RepeatedPtrField<StringStringEntryProto>& metadata_props() const { return metadata_props_; }
  RepeatedPtrField<StringStringEntryProto>* mutable_metadata_props() { return &metadata_props_; }
  const StringStringEntryProto& metadata_props(int index) const { return metadata_props_.Get(index); }
  StringStringEntryProto* mutable_metadata_props(int index) { return metadata_props_.Mutable(index); }
  StringStringEntryProto* add_metadata_props() { return metadata_props_.Add(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::function>;

  detail::StringField name_{};
  union { RepeatedPtrField<std::string> input_{}; };
  union { RepeatedPtrField<std::string> output_{}; };
  union { RepeatedPtrField<std::string> attribute_{}; };
  union { RepeatedPtrField<NodeProto> node_{}; };
  detail::StringField doc_string_{};
  union { RepeatedPtrField<OperatorSetIdProto> opset_import_{}; };
  detail::StringField domain_{};
  union { RepeatedPtrField<AttributeProto> attribute_proto_{}; };
  union { RepeatedPtrField<ValueInfoProto> value_info_{}; };
  detail::StringField overload_{};
  union { RepeatedPtrField<StringStringEntryProto> metadata_props_{}; };
};

class SequenceProto : public ::onnxmap::proto::detail::SequenceProto_DataType_Nested<SequenceProto_DataType, Message> {
 public:
  SequenceProto() noexcept : ::onnxmap::proto::detail::SequenceProto_DataType_Nested<SequenceProto_DataType, Message>(MessageType::sequence) {}
  SequenceProto(const SequenceProto& other) : SequenceProto() { MergeFrom(other); }
  SequenceProto(SequenceProto&& other) noexcept : SequenceProto() { Swap(&other); }
  SequenceProto& operator=(const SequenceProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  SequenceProto& operator=(SequenceProto&& other) noexcept { Swap(&other); return *this; }
  ~SequenceProto() {}

  static const SequenceProto& default_instance() {
    return *detail::as<SequenceProto>(detail::default_message(MessageType::sequence));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::sequence); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  SequenceProto* New(Arena* = nullptr) const { return new SequenceProto; }
  void Swap(SequenceProto* other) noexcept { swap_fields(*other); }
  friend void swap(SequenceProto& a, SequenceProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kNameFieldNumber = 1,
    kElemTypeFieldNumber = 2,
    kTensorValuesFieldNumber = 3,
    kSparseTensorValuesFieldNumber = 4,
    kSequenceValuesFieldNumber = 5,
    kMapValuesFieldNumber = 6,
    kOptionalValuesFieldNumber = 7,
  };

  bool has_name() const { return is_marked(0); }
  void clear_name() { clear_field(0); }
  const std::string& name() const { return name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_name(Text&& text, Size... size) {
    detail::assign(*mutable_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_name() { mark(0); return name_.edit(); }
  std::string* release_name() { return unmark(0) ? name_.release() : nullptr; }
  void set_allocated_name(std::string* value) {
    mark(0);
    name_.reset(value);
    if (value == nullptr) unmark(0);
  }

  bool has_elem_type() const { return is_marked(1); }
  void clear_elem_type() { clear_field(1); }
  std::int32_t elem_type() const { return elem_type_; }
  void set_elem_type(std::int32_t value) { mark(1); elem_type_ = value; }

  int tensor_values_size() const { return tensor_values_.size(); }
  void clear_tensor_values() { tensor_values_.Clear(); }
  const RepeatedPtrField<TensorProto>& tensor_values() const { return tensor_values_; }
  RepeatedPtrField<TensorProto>* mutable_tensor_values() { return &tensor_values_; }
  const TensorProto& tensor_values(int index) const { return tensor_values_.Get(index); }
  TensorProto* mutable_tensor_values(int index) { return tensor_values_.Mutable(index); }
  TensorProto* add_tensor_values() { return tensor_values_.Add(); }

  int sparse_tensor_values_size() const { return sparse_tensor_values_.size(); }
  void clear_sparse_tensor_values() { sparse_tensor_values_.Clear(); }
  const RepeatedPtrField<SparseTensorProto>& sparse_tensor_values() const { return sparse_tensor_values_; }
  RepeatedPtrField<SparseTensorProto>* mutable_sparse_tensor_values() { return &sparse_tensor_values_; }
  const SparseTensorProto& sparse_tensor_values(int index) const { return sparse_tensor_values_.Get(index); }
  SparseTensorProto* mutable_sparse_tensor_values(int index) { return sparse_tensor_values_.Mutable(index); }
  SparseTensorProto* add_sparse_tensor_values() { return sparse_tensor_values_.Add(); }

  int sequence_values_size() const { return sequence_values_.size(); }
  void clear_sequence_values() { sequence_values_.Clear(); }
  const RepeatedPtrField<SequenceProto>& sequence_values() const { return sequence_values_; }
  RepeatedPtrField<SequenceProto>* mutable_sequence_values() { return &sequence_values_; }
  const SequenceProto& sequence_values(int index) const { return sequence_values_.Get(index); }
  SequenceProto* mutable_sequence_values(int index) { return sequence_values_.Mutable(index); }
  SequenceProto* add_sequence_values() { return sequence_values_.Add(); }

  int map_values_size() const { return map_values_.size(); }
  void clear_map_values() { map_values_.Clear(); }
  const RepeatedPtrField<MapProto>& map_values() const { return map_values_; }
  RepeatedPtrField<MapProto>* mutable_map_values() { return &map_values_; }
  const MapProto& map_values(int index) const { return map_values_.Get(index); }
  MapProto* mutable_map_values(int index) { return map_values_.Mutable(index); }
  MapProto* add_map_values() { return map_values_.Add(); }

  int optional_values_size() const { return optional_values_.size(); }
  void clear_optional_values() { optional_values_.Clear(); }
  const RepeatedPtrField<OptionalProto>& optional_values() const { return optional_values_; }
  RepeatedPtrField<OptionalProto>* mutable_optional_values() { return &optional_values_; }
  const OptionalProto& optional_values(int index) const { return optional_values_.Get(index); }
  OptionalProto* mutable_optional_values(int index) { return optional_values_.Mutable(index); }
  OptionalProto* add_optional_values() { return optional_values_.Add(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::sequence>;

  std::int32_t elem_type_{};
  detail::StringField name_{};
  union { RepeatedPtrField<TensorProto> tensor_values_{}; };
  union { RepeatedPtrField<SparseTensorProto> sparse_tensor_values_{}; };
  union { RepeatedPtrField<SequenceProto> sequence_values_{}; };
  union { RepeatedPtrField<MapProto> map_values_{}; };
  union { RepeatedPtrField<OptionalProto> optional_values_{}; };
};

class MapProto : public Message {
 public:
  MapProto() noexcept : Message(MessageType::map) {}
  MapProto(const MapProto& other) : MapProto() { MergeFrom(other); }
  MapProto(MapProto&& other) noexcept : MapProto() { Swap(&other); }
  MapProto& operator=(const MapProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  MapProto& operator=(MapProto&& other) noexcept { Swap(&other); return *this; }
  ~MapProto() {}

  static const MapProto& default_instance() {
    return *detail::as<MapProto>(detail::default_message(MessageType::map));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::map); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  MapProto* New(Arena* = nullptr) const { return new MapProto; }
  void Swap(MapProto* other) noexcept { swap_fields(*other); }
  friend void swap(MapProto& a, MapProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kNameFieldNumber = 1,
    kKeyTypeFieldNumber = 2,
    kKeysFieldNumber = 3,
    kStringKeysFieldNumber = 4,
    kValuesFieldNumber = 5,
  };

  bool has_name() const { return is_marked(0); }
  void clear_name() { clear_field(0); }
  const std::string& name() const { return name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_name(Text&& text, Size... size) {
    detail::assign(*mutable_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_name() { mark(0); return name_.edit(); }
  std::string* release_name() { return unmark(0) ? name_.release() : nullptr; }
  void set_allocated_name(std::string* value) {
    mark(0);
    name_.reset(value);
    if (value == nullptr) unmark(0);
  }

  bool has_key_type() const { return is_marked(1); }
  void clear_key_type() { clear_field(1); }
  std::int32_t key_type() const { return key_type_; }
  void set_key_type(std::int32_t value) { mark(1); key_type_ = value; }

  int keys_size() const { return keys_.size(); }
  void clear_keys() { keys_.Clear(); }
  const RepeatedField<std::int64_t>& keys() const { return keys_; }
  RepeatedField<std::int64_t>* mutable_keys() { return &keys_; }
  std::int64_t keys(int index) const { return keys_.Get(index); }
  void set_keys(int index, std::int64_t value) { keys_.Set(index, value); }
  void add_keys(std::int64_t value) { keys_.Add(value); }

  int string_keys_size() const { return string_keys_.size(); }
  void clear_string_keys() { string_keys_.Clear(); }
  const RepeatedPtrField<std::string>& string_keys() const { return string_keys_; }
  RepeatedPtrField<std::string>* mutable_string_keys() { return &string_keys_; }
  const std::string& string_keys(int index) const { return string_keys_.Get(index); }
  std::string* mutable_string_keys(int index) { return string_keys_.Mutable(index); }
  std::string* add_string_keys() { return string_keys_.Add(); }
  template <class Text = const std::string&, class... Size>
  void set_string_keys(int index, Text&& text, Size... size) {
    detail::assign(*mutable_string_keys(index), std::forward<Text>(text), size...);
  }
  template <class Text = const std::string&, class... Size>
  void add_string_keys(Text&& text, Size... size) {
    detail::assign(*add_string_keys(), std::forward<Text>(text), size...);
  }

  bool has_values() const { return is_marked(4); }
  void clear_values() { clear_field(4); }
  const SequenceProto& values() const { return *detail::as<SequenceProto>(values_.get(MessageType::sequence)); }
  SequenceProto* mutable_values() { mark(4); return detail::as<SequenceProto>(values_.edit(MessageType::sequence)); }
  SequenceProto* release_values() { return unmark(4) ? detail::as<SequenceProto>(values_.release()) : nullptr; }
  void set_allocated_values(SequenceProto* value) {
    mark(4);
    values_.reset(value);
    if (value == nullptr) unmark(4);
  }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::map>;

  std::int32_t key_type_{};
  detail::StringField name_{};
  union { RepeatedField<std::int64_t> keys_{}; };
  union { RepeatedPtrField<std::string> string_keys_{}; };
  detail::MessageField values_{};
};

class OptionalProto : public ::onnxmap::proto::detail::OptionalProto_DataType_Nested<OptionalProto_DataType, Message> {
 public:
  OptionalProto() noexcept : ::onnxmap::proto::detail::OptionalProto_DataType_Nested<OptionalProto_DataType, Message>(MessageType::optional) {}
  OptionalProto(const OptionalProto& other) : OptionalProto() { MergeFrom(other); }
  OptionalProto(OptionalProto&& other) noexcept : OptionalProto() { Swap(&other); }
  OptionalProto& operator=(const OptionalProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  OptionalProto& operator=(OptionalProto&& other) noexcept { Swap(&other); return *this; }
  ~OptionalProto() {}

  static const OptionalProto& default_instance() {
    return *detail::as<OptionalProto>(detail::default_message(MessageType::optional));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::optional); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  OptionalProto* New(Arena* = nullptr) const { return new OptionalProto; }
  void Swap(OptionalProto* other) noexcept { swap_fields(*other); }
  friend void swap(OptionalProto& a, OptionalProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kNameFieldNumber = 1,
    kElemTypeFieldNumber = 2,
    kTensorValueFieldNumber = 3,
    kSparseTensorValueFieldNumber = 4,
    kSequenceValueFieldNumber = 5,
    kMapValueFieldNumber = 6,
    kOptionalValueFieldNumber = 7,
  };

  bool has_name() const { return is_marked(0); }
  void clear_name() { clear_field(0); }
  const std::string& name() const { return name_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_name(Text&& text, Size... size) {
    detail::assign(*mutable_name(), std::forward<Text>(text), size...);
  }
  std::string* mutable_name() { mark(0); return name_.edit(); }
  std::string* release_name() { return unmark(0) ? name_.release() : nullptr; }
  void set_allocated_name(std::string* value) {
    mark(0);
    name_.reset(value);
    if (value == nullptr) unmark(0);
  }

  bool has_elem_type() const { return is_marked(1); }
  void clear_elem_type() { clear_field(1); }
  std::int32_t elem_type() const { return elem_type_; }
  void set_elem_type(std::int32_t value) { mark(1); elem_type_ = value; }

  bool has_tensor_value() const { return is_marked(2); }
  void clear_tensor_value() { clear_field(2); }
  const TensorProto& tensor_value() const { return *detail::as<TensorProto>(tensor_value_.get(MessageType::tensor)); }
  TensorProto* mutable_tensor_value() { mark(2); return detail::as<TensorProto>(tensor_value_.edit(MessageType::tensor)); }
  TensorProto* release_tensor_value() { return unmark(2) ? detail::as<TensorProto>(tensor_value_.release()) : nullptr; }
  void set_allocated_tensor_value(TensorProto* value) {
    mark(2);
    tensor_value_.reset(value);
    if (value == nullptr) unmark(2);
  }

  bool has_sparse_tensor_value() const { return is_marked(3); }
  void clear_sparse_tensor_value() { clear_field(3); }
  const SparseTensorProto& sparse_tensor_value() const { return *detail::as<SparseTensorProto>(sparse_tensor_value_.get(MessageType::sparse_tensor)); }
  SparseTensorProto* mutable_sparse_tensor_value() { mark(3); return detail::as<SparseTensorProto>(sparse_tensor_value_.edit(MessageType::sparse_tensor)); }
  SparseTensorProto* release_sparse_tensor_value() { return unmark(3) ? detail::as<SparseTensorProto>(sparse_tensor_value_.release()) : nullptr; }
  void set_allocated_sparse_tensor_value(SparseTensorProto* value) {
    mark(3);
    sparse_tensor_value_.reset(value);
    if (value == nullptr) unmark(3);
  }

  bool has_sequence_value() const { return is_marked(4); }
  void clear_sequence_value() { clear_field(4); }
  const SequenceProto& sequence_value() const { return *detail::as<SequenceProto>(sequence_value_.get(MessageType::sequence)); }
  SequenceProto* mutable_sequence_value() { mark(4); return detail::as<SequenceProto>(sequence_value_.edit(MessageType::sequence)); }
  SequenceProto* release_sequence_value() { return unmark(4) ? detail::as<SequenceProto>(sequence_value_.release()) : nullptr; }
  void set_allocated_sequence_value(SequenceProto* value) {
    mark(4);
    sequence_value_.reset(value);
    if (value == nullptr) unmark(4);
  }

  bool has_map_value() const { return is_marked(5); }
  void clear_map_value() { clear_field(5); }
  const MapProto& map_value() const { return *detail::as<MapProto>(map_value_.get(MessageType::map)); }
  MapProto* mutable_map_value() { mark(5); return detail::as<MapProto>(map_value_.edit(MessageType::map)); }
  MapProto* release_map_value() { return unmark(5) ? detail::as<MapProto>(map_value_.release()) : nullptr; }
  void set_allocated_map_value(MapProto* value) {
    mark(5);
    map_value_.reset(value);
    if (value == nullptr) unmark(5);
  }

  bool has_optional_value() const { return is_marked(6); }
  void clear_optional_value() { clear_field(6); }
  const OptionalProto& optional_value() const { return *detail::as<OptionalProto>(optional_value_.get(MessageType::optional)); }
  OptionalProto* mutable_optional_value() { mark(6); return detail::as<OptionalProto>(optional_value_.edit(MessageType::optional)); }
  OptionalProto* release_optional_value() { return unmark(6) ? detail::as<OptionalProto>(optional_value_.release()) : nullptr; }
  void set_allocated_optional_value(OptionalProto* value) {
    mark(6);
    optional_value_.reset(value);
    if (value == nullptr) unmark(6);
  }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::optional>;

  std::int32_t elem_type_{};
  detail::StringField name_{};
  detail::MessageField tensor_value_{};
  detail::MessageField sparse_tensor_value_{};
  detail::MessageField sequence_value_{};
  detail::MessageField map_value_{};
  detail::MessageField optional_value_{};
};

class OperatorProto : public Message {
 public:
  OperatorProto() noexcept : Message(MessageType::operator_entry) {}
  OperatorProto(const OperatorProto& other) : OperatorProto() { MergeFrom(other); }
  OperatorProto(OperatorProto&& other) noexcept : OperatorProto() { Swap(&other); }
  OperatorProto& operator=(const OperatorProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  OperatorProto& operator=(OperatorProto&& other) noexcept { Swap(&other); return *this; }
  ~OperatorProto() {}

  static const OperatorProto& default_instance() {
    return *detail::as<OperatorProto>(detail::default_message(MessageType::operator_entry));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::operator_entry); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  OperatorProto* New(Arena* = nullptr) const { return new OperatorProto; }
  void Swap(OperatorProto* other) noexcept { swap_fields(*other); }
  friend void swap(OperatorProto& a, OperatorProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kOpTypeFieldNumber = 1,
    kSinceVersionFieldNumber = 2,
    kStatusFieldNumber = 3,
    kDocStringFieldNumber = 10,
  };

  bool has_op_type() const { return is_marked(0); }
  void clear_op_type() { clear_field(0); }
  const std::string& op_type() const { return op_type_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_op_type(Text&& text, Size... size) {
    detail::assign(*mutable_op_type(), std::forward<Text>(text), size...);
  }
  std::string* mutable_op_type() { mark(0); return op_type_.edit(); }
  std::string* release_op_type() { return unmark(0) ? op_type_.release() : nullptr; }
  void set_allocated_op_type(std::string* value) {
    mark(0);
    op_type_.reset(value);
    if (value == nullptr) unmark(0);
  }

  bool has_since_version() const { return is_marked(1); }
  void clear_since_version() { clear_field(1); }
  std::int64_t since_version() const { return since_version_; }
  void set_since_version(std::int64_t value) { mark(1); since_version_ = value; }

  bool has_status() const { return is_marked(2); }
  void clear_status() { clear_field(2); }
  OperatorStatus status() const { return static_cast<OperatorStatus>(status_); }
  void set_status(OperatorStatus value) { mark(2); status_ = value; }

  bool has_doc_string() const { return is_marked(3); }
  void clear_doc_string() { clear_field(3); }
  const std::string& doc_string() const { return doc_string_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_doc_string(Text&& text, Size... size) {
    detail::assign(*mutable_doc_string(), std::forward<Text>(text), size...);
  }
  std::string* mutable_doc_string() { mark(3); return doc_string_.edit(); }
  std::string* release_doc_string() { return unmark(3) ? doc_string_.release() : nullptr; }
  void set_allocated_doc_string(std::string* value) {
    mark(3);
    doc_string_.reset(value);
    if (value == nullptr) unmark(3);
  }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::operator_entry>;

  std::int32_t status_{};
  detail::StringField op_type_{};
  std::int64_t since_version_{};
  detail::StringField doc_string_{};
};

class OperatorSetProto : public Message {
 public:
  OperatorSetProto() noexcept : Message(MessageType::operator_set) {}
  OperatorSetProto(const OperatorSetProto& other) : OperatorSetProto() { MergeFrom(other); }
  OperatorSetProto(OperatorSetProto&& other) noexcept : OperatorSetProto() { Swap(&other); }
  OperatorSetProto& operator=(const OperatorSetProto& other) {
    if (this != &other) CopyFrom(other);
    return *this;
  }
  OperatorSetProto& operator=(OperatorSetProto&& other) noexcept { Swap(&other); return *this; }
  ~OperatorSetProto() {}

  static const OperatorSetProto& default_instance() {
    return *detail::as<OperatorSetProto>(detail::default_message(MessageType::operator_set));
  }
  static const Descriptor* descriptor() { return detail::descriptor_of(MessageType::operator_set); }
  static const Descriptor* GetDescriptor() { return descriptor(); }
  OperatorSetProto* New(Arena* = nullptr) const { return new OperatorSetProto; }
  void Swap(OperatorSetProto* other) noexcept { swap_fields(*other); }
  friend void swap(OperatorSetProto& a, OperatorSetProto& b) noexcept { a.Swap(&b); }

  enum : int {
    kMagicFieldNumber = 1,
    kIrVersionFieldNumber = 2,
    kIrVersionPrereleaseFieldNumber = 3,
    kDomainFieldNumber = 4,
    kOpsetVersionFieldNumber = 5,
    kDocStringFieldNumber = 6,
    kIrBuildMetadataFieldNumber = 7,
    kOperatorFieldNumber = 8,
    kFunctionsFieldNumber = 9,
  };

  bool has_magic() const { return is_marked(0); }
  void clear_magic() { clear_field(0); }
  const std::string& magic() const { return magic_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_magic(Text&& text, Size... size) {
    detail::assign(*mutable_magic(), std::forward<Text>(text), size...);
  }
  std::string* mutable_magic() { mark(0); return magic_.edit(); }
  std::string* release_magic() { return unmark(0) ? magic_.release() : nullptr; }
  void set_allocated_magic(std::string* value) {
    mark(0);
    magic_.reset(value);
    if (value == nullptr) unmark(0);
  }

  bool has_ir_version() const { return is_marked(1); }
  void clear_ir_version() { clear_field(1); }
  std::int64_t ir_version() const { return ir_version_; }
  void set_ir_version(std::int64_t value) { mark(1); ir_version_ = value; }

  bool has_ir_version_prerelease() const { return is_marked(2); }
  void clear_ir_version_prerelease() { clear_field(2); }
  const std::string& ir_version_prerelease() const { return ir_version_prerelease_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_ir_version_prerelease(Text&& text, Size... size) {
    detail::assign(*mutable_ir_version_prerelease(), std::forward<Text>(text), size...);
  }
  std::string* mutable_ir_version_prerelease() { mark(2); return ir_version_prerelease_.edit(); }
  std::string* release_ir_version_prerelease() { return unmark(2) ? ir_version_prerelease_.release() : nullptr; }
  void set_allocated_ir_version_prerelease(std::string* value) {
    mark(2);
    ir_version_prerelease_.reset(value);
    if (value == nullptr) unmark(2);
  }

  bool has_domain() const { return is_marked(3); }
  void clear_domain() { clear_field(3); }
  const std::string& domain() const { return domain_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_domain(Text&& text, Size... size) {
    detail::assign(*mutable_domain(), std::forward<Text>(text), size...);
  }
  std::string* mutable_domain() { mark(3); return domain_.edit(); }
  std::string* release_domain() { return unmark(3) ? domain_.release() : nullptr; }
  void set_allocated_domain(std::string* value) {
    mark(3);
    domain_.reset(value);
    if (value == nullptr) unmark(3);
  }

  bool has_opset_version() const { return is_marked(4); }
  void clear_opset_version() { clear_field(4); }
  std::int64_t opset_version() const { return opset_version_; }
  void set_opset_version(std::int64_t value) { mark(4); opset_version_ = value; }

  bool has_doc_string() const { return is_marked(5); }
  void clear_doc_string() { clear_field(5); }
  const std::string& doc_string() const { return doc_string_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_doc_string(Text&& text, Size... size) {
    detail::assign(*mutable_doc_string(), std::forward<Text>(text), size...);
  }
  std::string* mutable_doc_string() { mark(5); return doc_string_.edit(); }
  std::string* release_doc_string() { return unmark(5) ? doc_string_.release() : nullptr; }
  void set_allocated_doc_string(std::string* value) {
    mark(5);
    doc_string_.reset(value);
    if (value == nullptr) unmark(5);
  }

  bool has_ir_build_metadata() const { return is_marked(6); }
  void clear_ir_build_metadata() { clear_field(6); }
  const std::string& ir_build_metadata() const { return ir_build_metadata_.get(); }
  template <class Text = const std::string&, class... Size>
  void set_ir_build_metadata(Text&& text, Size... size) {
    detail::assign(*mutable_ir_build_metadata(), std::forward<Text>(text), size...);
  }
  std::string* mutable_ir_build_metadata() { mark(6); return ir_build_metadata_.edit(); }
  std::string* release_ir_build_metadata() { return unmark(6) ? ir_build_metadata_.release() : nullptr; }
  void set_allocated_ir_build_metadata(std::string* value) {
    mark(6);
    ir_build_metadata_.reset(value);
    if (value == nullptr) unmark(6);
  }

  int operator__size() const { return operator__.size(); }
  void clear_operator_() { operator__.Clear(); }
  const RepeatedPtrField<OperatorProto>& operator_() const { return operator__; }
  RepeatedPtrField<OperatorProto>* mutable_operator_() { return &operator__; }
  const OperatorProto& operator_(int index) const { return operator__.Get(index); }
  OperatorProto* mutable_operator_(int index) { return operator__.Mutable(index); }
  OperatorProto* add_operator_() { return operator__.Add(); }

  int functions_size() const { return functions_.size(); }
  void clear_functions() { functions_.Clear(); }
  const RepeatedPtrField<FunctionProto>& functions() const { return functions_; }
  RepeatedPtrField<FunctionProto>* mutable_functions() { return &functions_; }
  const FunctionProto& functions(int index) const { return functions_.Get(index); }
  FunctionProto* mutable_functions(int index) { return functions_.Mutable(index); }
  FunctionProto* add_functions() { return functions_.Add(); }

 private:
  friend struct detail::Access;
  friend struct detail::Placement<MessageType::operator_set>;

  detail::StringField magic_{};
  std::int64_t ir_version_{};
  detail::StringField ir_version_prerelease_{};
  detail::StringField domain_{};
  std::int64_t opset_version_{};
  detail::StringField doc_string_{};
  detail::StringField ir_build_metadata_{};
  union { RepeatedPtrField<OperatorProto> operator__{}; };
  union { RepeatedPtrField<FunctionProto> functions_{}; };
};

}  // namespace proto
}  // namespace onnxmap
