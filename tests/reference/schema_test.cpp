#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <typeinfo>

#include "onnxmap/onnxmap.hpp"
#include "support/compare.hpp"

namespace onnxmap::test {
namespace {

void add_message_names(const pb::Descriptor& message, std::set<std::string>& names) {
  names.insert(message.full_name());
  for (int i = 0; i < message.nested_type_count(); ++i) {
    add_message_names(*message.nested_type(i), names);
  }
}

TEST(Schema, HasEveryMessageOfOnnxAndNoOther) {
  std::set<std::string> theirs;
  for (const pb::Descriptor* one : {onnx::ModelProto::descriptor(), onnx::MapProto::descriptor(),
                                    onnx::OperatorSetProto::descriptor()}) {
    for (int i = 0; i < one->file()->message_type_count(); ++i) {
      add_message_names(*one->file()->message_type(i), theirs);
    }
  }
  std::set<std::string> ours;
  for (const MessageType type : message_types()) ours.insert("onnx." + std::string(name_of(type)));
  EXPECT_EQ(ours, theirs);
}

void expect_same_field(Field ours, const pb::FieldDescriptor& theirs) {
  using enum FieldType;
  const std::map<FieldType, std::string> type_names = {
      {int32, "int32"},   {int64, "int64"},    {uint64, "uint64"},
      {float32, "float"}, {float64, "double"}, {enumeration, "enum"},
      {string, "string"}, {bytes, "bytes"},    {message, "message"}};
  SCOPED_TRACE(theirs.full_name());
  EXPECT_EQ(ours.name(), theirs.name());
  EXPECT_EQ(type_names.at(ours.type()), theirs.type_name());
  EXPECT_EQ(ours.is_repeated(), theirs.is_repeated());
  EXPECT_EQ(ours.is_packed(), theirs.is_packed());
  EXPECT_FALSE(theirs.has_default_value() || theirs.is_required());
  EXPECT_EQ(ours.oneof(), theirs.containing_oneof() ? theirs.containing_oneof()->name() : "");
  const auto child = ours.message_type();
  EXPECT_EQ(child ? reference_descriptor(*child) : nullptr, theirs.message_type());

  const pb::EnumDescriptor* values = theirs.enum_type();
  ASSERT_EQ(std::ssize(ours.enum_names()), values ? values->value_count() : 0);
  for (int number = 0; const std::string_view name : ours.enum_names()) {
    EXPECT_EQ(name, values->FindValueByNumber(number++)->name());
  }
}

TEST(Schema, HasEveryFieldOfOnnxAndNoOther) {
  for (const MessageType type : message_types()) {
    const pb::Descriptor* message = reference_descriptor(type);
    ASSERT_NE(message, nullptr) << name_of(type);
    EXPECT_EQ(std::ssize(fields_of(type)), message->field_count()) << name_of(type);
    for (int i = 0; i < message->field_count(); ++i) {
      const pb::FieldDescriptor& theirs = *message->field(i);
      if (const auto ours = find_field(type, static_cast<std::uint32_t>(theirs.number()))) {
        expect_same_field(*ours, theirs);
      } else {
        ADD_FAILURE() << "no " << theirs.full_name();
      }
    }
  }
}

/// FNV-1a over all that decides where a field's slot is, and what it holds.
std::uint32_t digest_of_the_table() {
  std::uint32_t digest = 0x811C9DC5U;
  const auto add = [&digest](auto... numbers) {
    ((digest = (digest ^ static_cast<std::uint32_t>(numbers)) * 0x01000193U), ...);
  };
  add(detail::max_fields);
  for (const detail::MessageSpec& message : detail::table::messages) {
    add(message.type, message.fields.size());
    for (const detail::FieldSpec& field : message.fields) {
      add(field.number, field.label, field.value.type, field.value.message,
          field.value.enum_names.size());
    }
  }
  return digest;
}

TEST(Schema, GivesItsNameToTheSymbolsThatInlineCodeCalls) {
  const std::string name = "schema_" + std::to_string(digest_of_the_table());
  EXPECT_NE(std::string(typeid(detail::Extent).name()).find(name), std::string::npos)
      << "rename the inline namespace in detail/extent.hpp to " << name;
}

TEST(Schema, NamesEveryElementTypeOfOnnxAndNoOther) {
  for (int number = -1; number < 256; ++number) {
    if (number == 0) continue;
    EXPECT_EQ(name_of(static_cast<DataType>(number)), onnx::TensorProto::DataType_Name(number));
  }
}

}  // namespace
}  // namespace onnxmap::test
