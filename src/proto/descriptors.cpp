#include <array>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "onnxmap/proto/descriptor.hpp"
#include "proto/access.hpp"
#include "proto/layout.hpp"
#include "write/json_name.hpp"

namespace onnxmap::proto::detail {

namespace {

std::pair<FieldDescriptor::Type, FieldDescriptor::CppType> types_of(FieldType type) noexcept {
  using Field = FieldDescriptor;
  switch (type) {
    case FieldType::int32: return {Field::TYPE_INT32, Field::CPPTYPE_INT32};
    case FieldType::int64: return {Field::TYPE_INT64, Field::CPPTYPE_INT64};
    case FieldType::uint64: return {Field::TYPE_UINT64, Field::CPPTYPE_UINT64};
    case FieldType::float32: return {Field::TYPE_FLOAT, Field::CPPTYPE_FLOAT};
    case FieldType::float64: return {Field::TYPE_DOUBLE, Field::CPPTYPE_DOUBLE};
    case FieldType::enumeration: return {Field::TYPE_ENUM, Field::CPPTYPE_ENUM};
    case FieldType::string: return {Field::TYPE_STRING, Field::CPPTYPE_STRING};
    case FieldType::bytes: return {Field::TYPE_BYTES, Field::CPPTYPE_STRING};
    case FieldType::message: break;
  }
  return {Field::TYPE_MESSAGE, Field::CPPTYPE_MESSAGE};
}

}  // namespace

struct Access::Descriptors {
  /// Never destroyed, so that static destructors may still use it.
  static const Descriptors& all() {
    static const Descriptors* const made = new Descriptors;
    return *made;
  }

  Descriptors() {
    for (std::size_t i = 0; i < enums.size(); ++i) describe(enums[i], enum_specs[i]);
    for (std::size_t i = 0; i < messages.size(); ++i) describe(messages[i], layouts[i]);
  }

  /// `name` may have scopes of its own.
  static void set_name(Named& named, std::string_view scope, std::string_view name) {
    named.full_name_.append(scope).append(".").append(name);
    named.name_ = name.substr(name.rfind('.') + 1);
  }

  static void describe(EnumDescriptor& described, const EnumSpec& spec) {
    set_name(described, "onnx", spec.name);
    // As in C++, an enum's values stand beside it.
    const std::string scope = described.full_name().substr(0, described.full_name().rfind('.'));
    for (const EnumValue& value : spec.values) {
      EnumValueDescriptor& part = described.parts_.emplace_back();
      set_name(part, scope, value.name);
      part.number_ = value.number;
      part.index_ = described.value_count() - 1;
    }
  }

  void describe(Descriptor& described, const Layout& layout) {
    set_name(described, "onnx", onnxmap::detail::spec_of(layout.type).name);
    described.parts_.resize(layout.members.size());
    for (const Member& member : layout.members) {
      const FieldSpec& spec = *member.spec;
      FieldDescriptor& part = described.parts_[member.index];
      set_name(part, described.full_name(), spec.name);
      part.number_ = static_cast<int>(spec.number);
      part.index_ = member.index;
      part.json_name_ = write::json_name_of(spec.name);
      std::tie(part.type_, part.cpp_type_) = types_of(spec.value.type);
      part.is_repeated_ = spec.is_list();
      part.is_packed_ = spec.label == Label::packed;
      part.containing_type_ = &described;
      if (spec.value.type == FieldType::enumeration) part.enum_type_ = &enums[member.enum_index];
      if (spec.value.type == FieldType::message) {
        part.message_type_ = &messages[static_cast<std::size_t>(spec.value.message)];
      }
    }
  }

  std::array<EnumDescriptor, std::size(enum_specs)> enums;
  std::array<Descriptor, layouts.size()> messages;
};

const Descriptor* descriptor_of(MessageType type) {
  return &Access::Descriptors::all().messages[static_cast<std::size_t>(type)];
}

const EnumDescriptor* enum_descriptor(int index) {
  return &Access::Descriptors::all().enums[static_cast<std::size_t>(index)];
}

}  // namespace onnxmap::proto::detail
