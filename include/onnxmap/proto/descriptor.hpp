#pragma once

#include <string>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/message_type.hpp"
#include "onnxmap/proto/detail/storage.hpp"

// The names, numbers and types of the schema, in the order of ONNX's .proto files. A search gives
// null if it finds nothing. All of them last as long as the program.
namespace onnxmap {
namespace proto {

class Descriptor;

namespace detail {

class Named {
 public:
  const std::string& name() const { return name_; }
  /// Such as "onnx.NodeProto.op_type".
  const std::string& full_name() const { return full_name_; }

 private:
  friend struct Access;

  std::string name_;
  std::string full_name_;
};

class Numbered : public Named {
 public:
  int number() const { return number_; }
  /// Its place among its fellows.
  int index() const { return index_; }

 private:
  friend struct Access;

  int number_ = 0;
  int index_ = 0;
};

template <class Part>
class NamedParts : public Named {
 protected:
  int count() const { return static_cast<int>(parts_.size()); }
  const Part* at(int index) const {
    check_index(index, count());
    return parts_.data() + index;
  }
  template <class Key, class Result>
  const Part* find(Result (Part::*key_of)() const, const Key& key) const {
    for (const Part& part : parts_) {
      if ((part.*key_of)() == key) return &part;
    }
    return nullptr;
  }
  const Part* named(const std::string& key) const {
    return find<std::string, const std::string&>(&Part::name, key);
  }
  const Part* numbered(int key) const { return find<int, int>(&Part::number, key); }

 private:
  friend struct Access;

  std::vector<Part> parts_;
};

}  // namespace detail

class EnumValueDescriptor : public detail::Numbered {};

class EnumDescriptor : public detail::NamedParts<EnumValueDescriptor> {
 public:
  int value_count() const { return count(); }
  const EnumValueDescriptor* value(int index) const { return at(index); }
  const EnumValueDescriptor* FindValueByName(const std::string& key) const { return named(key); }
  const EnumValueDescriptor* FindValueByNumber(int key) const { return numbered(key); }
};

class FieldDescriptor : public detail::Numbered {
 public:
  // clang-format off
  enum Type {
    TYPE_DOUBLE = 1, TYPE_FLOAT, TYPE_INT64, TYPE_UINT64, TYPE_INT32, TYPE_FIXED64, TYPE_FIXED32,
    TYPE_BOOL, TYPE_STRING, TYPE_GROUP, TYPE_MESSAGE, TYPE_BYTES, TYPE_UINT32, TYPE_ENUM,
    TYPE_SFIXED32, TYPE_SFIXED64, TYPE_SINT32, TYPE_SINT64,
  };
  enum CppType {
    CPPTYPE_INT32 = 1, CPPTYPE_INT64, CPPTYPE_UINT32, CPPTYPE_UINT64, CPPTYPE_DOUBLE, CPPTYPE_FLOAT,
    CPPTYPE_BOOL, CPPTYPE_ENUM, CPPTYPE_STRING, CPPTYPE_MESSAGE,
  };
  // clang-format on
  enum Label { LABEL_OPTIONAL = 1, LABEL_REQUIRED, LABEL_REPEATED };

  const std::string& json_name() const { return json_name_; }
  Type type() const { return type_; }
  CppType cpp_type() const { return cpp_type_; }
  Label label() const { return is_repeated() ? LABEL_REPEATED : LABEL_OPTIONAL; }
  bool is_repeated() const { return is_repeated_; }
  bool is_optional() const { return !is_repeated(); }
  bool is_required() const { return false; }
  bool is_packed() const { return is_packed_; }
  const Descriptor* containing_type() const { return containing_type_; }
  /// These two are null for a field of another type.
  const Descriptor* message_type() const { return message_type_; }
  const EnumDescriptor* enum_type() const { return enum_type_; }

 private:
  friend struct detail::Access;

  std::string json_name_;
  Type type_{};
  CppType cpp_type_{};
  bool is_repeated_ = false;
  bool is_packed_ = false;
  const Descriptor* containing_type_ = nullptr;
  const Descriptor* message_type_ = nullptr;
  const EnumDescriptor* enum_type_ = nullptr;
};

class Descriptor : public detail::NamedParts<FieldDescriptor> {
 public:
  int field_count() const { return count(); }
  const FieldDescriptor* field(int index) const { return at(index); }
  const FieldDescriptor* FindFieldByName(const std::string& key) const { return named(key); }
  const FieldDescriptor* FindFieldByNumber(int key) const { return numbered(key); }
};

namespace detail {

ONNXMAP_API const Descriptor* descriptor_of(MessageType type);
/// The generated code numbers the enums.
ONNXMAP_API const EnumDescriptor* enum_descriptor(int index);

/// Empty for a number that has no name.
inline const std::string& name_in(const EnumDescriptor* values, int number) {
  const EnumValueDescriptor* const found = values->FindValueByNumber(number);
  return found != nullptr ? found->name() : empty_string();
}

template <class Enum>
bool parse_in(const EnumDescriptor* values, const std::string& name, Enum* value) {
  const EnumValueDescriptor* const found = values->FindValueByName(name);
  if (found != nullptr) *value = static_cast<Enum>(found->number());
  return found != nullptr;
}

}  // namespace detail
}  // namespace proto
}  // namespace onnxmap
