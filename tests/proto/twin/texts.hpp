#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>

#include <string>

#include "proto/twin/session.hpp"
#include "proto/twin/transfers.hpp"

// Part of program.cpp: descriptors, the text form and JSON.
namespace onnxmap::test::TWIN {

inline void describe(const pb::EnumDescriptor& values, Session& session) {
  session.note(values.name() + values.full_name());
  for (int i = 0; i < values.value_count(); ++i) {
    const pb::EnumValueDescriptor& value = *values.value(i);
    session.note(value.name() + value.full_name());
    session.note(value.number() * 100 + value.index());
    session.note(values.FindValueByName(value.name()) == values.FindValueByNumber(value.number()));
  }
  session.note(values.FindValueByName("none") == nullptr &&
               values.FindValueByNumber(-1) == nullptr);
}

inline void describe(const pb::Descriptor& type, Session& session) {
  session.note(type.name() + type.full_name());
  for (int i = 0; i < type.field_count(); ++i) {
    const pb::FieldDescriptor& field = *type.field(i);
    session.note(field.name() + field.full_name() + field.json_name());
    for (const int fact : {field.number(), field.index(), int{field.type()}, int{field.cpp_type()},
                           int{field.label()}}) {
      session.note(fact);
    }
    for (const bool fact :
         {field.is_repeated(), field.is_optional(), field.is_required(), field.is_packed(),
          field.containing_type() == &type, type.FindFieldByName(field.name()) == &field,
          type.FindFieldByNumber(field.number()) == &field}) {
      session.note(fact);
    }
    if (field.message_type() != nullptr) session.note(field.message_type()->full_name());
    if (field.enum_type() != nullptr) session.note(field.enum_type()->full_name());
  }
  session.note(type.FindFieldByName("none") == nullptr && type.FindFieldByNumber(0) == nullptr);
}

inline void parse_text(pb::Message& message, const std::string& text, Session& session) {
  pb::io::ArrayInputStream blocks(text.data(), static_cast<int>(text.size()), 7);
  note_parse(pb::TextFormat::Parse(&blocks, &message), message, session);
  message.Clear();
  note_parse(pb::TextFormat::MergeFromString(text + "\n" + text, &message), message, session);
}

inline void parse_json(pb::Message& message, const std::string& json, Session& session) {
  for (const bool is_lenient : {false, true}) {
    pb::util::JsonParseOptions options;
    options.ignore_unknown_fields = options.case_insensitive_enum_parsing = is_lenient;
    note_parse(pb::util::JsonStringToMessage(json, &message, options).ok(), message, session);
  }
}

/// Prints the message in each form, and reads that back.
inline void print_and_parse(const pb::Message& message, pb::Message& other, Session& session) {
  parse_text(other, message.DebugString(), session);
  parse_text(other, message.ShortDebugString(), session);
  for (unsigned choices = 0; choices < 16; ++choices) {
    pb::util::JsonOptions options;
    options.add_whitespace = (choices & 1U) != 0;
    options.always_print_primitive_fields = (choices & 2U) != 0;
    options.always_print_enums_as_ints = (choices & 4U) != 0;
    options.preserve_proto_field_names = (choices & 8U) != 0;
    std::string json;
    session.note(pb::util::MessageToJsonString(message, &json, options).ToString());
    session.note(json);
    if (choices % 5 == 0) parse_json(other, json, session);
  }
}

/// Of each single field, and the first of each list that has one.
inline void print_values(const pb::Message& message, Session& session) {
  const std::string whole = "\n" + message.DebugString();
  const pb::Descriptor& type = *message.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    const pb::FieldDescriptor* const field = type.field(i);
    const std::string start =
        "\n" + field->name() + (field->message_type() != nullptr ? " {" : ":");
    if (field->is_repeated() && whole.find(start) == std::string::npos) continue;
    std::string text = "before";
    pb::TextFormat::PrintFieldValueToString(message, field, field->is_repeated() ? 0 : -1, &text);
    session.note(text);
  }
}

}  // namespace onnxmap::test::TWIN
