#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>
#include <google/protobuf/unknown_field_set.h>
#include <onnx/onnx-data.pb.h>
#include <onnx/onnx-ml.pb.h>
#include <onnx/onnx-operators-ml.pb.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "onnxmap/document.hpp"
#include "onnxmap/reflection.hpp"
#include "support/encode.hpp"

// Holds onnxmap's reading of a message against libprotobuf's. Link `onnx_reference`.
namespace onnxmap::test {

namespace pb = google::protobuf;

/// Null if ONNX has no message of that name.
inline const pb::Descriptor* reference_descriptor(MessageType type) {
  // Naming a class from each schema file is what links it in.
  (void)onnx::SequenceProto::descriptor();
  const pb::DescriptorPool* pool = onnx::OperatorSetProto::descriptor()->file()->pool();
  return pool->FindMessageTypeByName(std::string("onnx.").append(name_of(type)));
}

inline std::unique_ptr<pb::Message> new_reference(MessageType type) {
  return std::unique_ptr<pb::Message>(
      pb::MessageFactory::generated_factory()->GetPrototype(reference_descriptor(type))->New());
}

/// The path of the first field that differs in presence, size or bits, such as `.node[3].name`.
/// Empty if none does. Unknown fields count, and lists are read both by iterator and by index.
inline std::string first_difference(const pb::Message& theirs, const MessageView& ours);

namespace comparing {

inline std::string difference(const pb::Message& theirs, const MessageView& ours) {
  return first_difference(theirs, ours);
}

template <class Theirs, class Ours>
  requires(!std::is_same_v<Ours, MessageView>)
std::string difference(const Theirs& theirs, Ours ours) {
  if constexpr (std::is_floating_point_v<Ours>) {
    using Bits = std::conditional_t<sizeof(Ours) == 4, std::uint32_t, std::uint64_t>;
    return difference(std::bit_cast<Bits>(theirs), std::bit_cast<Bits>(ours));
  } else {
    return theirs == ours ? "" : " (value)";
  }
}

template <class T, class Get, class GetRepeated>
std::string field_difference(const pb::Message& theirs, const MessageView& ours, Field field,
                             Get get, GetRepeated get_repeated) {
  const pb::Reflection& reflection = *theirs.GetReflection();
  const pb::FieldDescriptor* described =
      theirs.GetDescriptor()->FindFieldByNumber(static_cast<int>(field.number()));
  if (!field.is_repeated()) {
    if (reflection.HasField(theirs, described) != ours.has(field)) return " (presence)";
    if constexpr (std::is_same_v<T, MessageView>) {
      if (!ours.has(field)) return ours.get<T>(field).exists() ? " (presence)" : "";
      return difference((reflection.*get)(theirs, described, nullptr), ours.get<T>(field));
    } else {
      return difference((reflection.*get)(theirs, described), ours.get<T>(field));
    }
  }

  const List<T> list = ours.list<T>(field);
  const auto size = static_cast<std::size_t>(reflection.FieldSize(theirs, described));
  if (list.size() != size || ours.size(field) != size) return " (size)";
  int index = 0;
  for (const T element : list) {
    const auto& wanted = (reflection.*get_repeated)(theirs, described, index);
    std::string found = difference(wanted, element);
    if constexpr (std::is_same_v<T, MessageView>) {
      if (list[index] != element) found = " (by index)";
    } else if (found.empty()) {
      found = difference(wanted, list[index]);
    }
    if (!found.empty()) return std::string("[").append(std::to_string(index)) + ']' + found;
    ++index;
  }
  return static_cast<std::size_t>(index) == size ? "" : " (iteration)";
}

inline std::string field_difference(const pb::Message& theirs, const MessageView& ours, Field at) {
  using R = pb::Reflection;
  // clang-format off
  switch (at.type()) {
    case FieldType::int32: return field_difference<std::int32_t>(theirs, ours, at, &R::GetInt32, &R::GetRepeatedInt32);
    case FieldType::int64: return field_difference<std::int64_t>(theirs, ours, at, &R::GetInt64, &R::GetRepeatedInt64);
    case FieldType::uint64: return field_difference<std::uint64_t>(theirs, ours, at, &R::GetUInt64, &R::GetRepeatedUInt64);
    case FieldType::float32: return field_difference<float>(theirs, ours, at, &R::GetFloat, &R::GetRepeatedFloat);
    case FieldType::float64: return field_difference<double>(theirs, ours, at, &R::GetDouble, &R::GetRepeatedDouble);
    case FieldType::enumeration: return field_difference<std::int32_t>(theirs, ours, at, &R::GetEnumValue, &R::GetRepeatedEnumValue);
    case FieldType::string:
    case FieldType::bytes: return field_difference<std::string_view>(theirs, ours, at, &R::GetString, &R::GetRepeatedString);
    case FieldType::message: break;
  }
  // clang-format on
  return field_difference<MessageView>(theirs, ours, at, &R::GetMessage, &R::GetRepeatedMessage);
}

inline bool same_unknown_fields(const pb::UnknownFieldSet& theirs,
                                const std::vector<UnknownField>& ours) {
  pb::UnknownFieldSet rebuilt;
  for (const UnknownField& field : ours) {
    const auto number = static_cast<int>(field.number);
    const std::string payload(as_text(field.payload));
    switch (field.wire_type) {
      case 0: rebuilt.AddVarint(number, field.value); break;
      case 1: rebuilt.AddFixed64(number, field.value); break;
      case 2: rebuilt.AddLengthDelimited(number, payload); break;
      case 5: rebuilt.AddFixed32(number, static_cast<std::uint32_t>(field.value)); break;
      default:
        if (field.wire_type != 3 || !rebuilt.AddGroup(number)->ParseFromString(payload)) {
          return false;
        }
    }
  }
  std::string wanted;
  std::string found;
  return theirs.SerializeToString(&wanted) && rebuilt.SerializeToString(&found) && wanted == found;
}

}  // namespace comparing

inline std::string first_difference(const pb::Message& theirs, const MessageView& ours) {
  for (const Field field : fields_of(ours.message_type())) {
    const std::string found = comparing::field_difference(theirs, ours, field);
    if (!found.empty()) return std::string(".").append(field.name()) + found;
  }
  const pb::UnknownFieldSet& unknown = theirs.GetReflection()->GetUnknownFields(theirs);
  return comparing::same_unknown_fields(unknown, ours.unknown_fields()) ? "" : " (unknown fields)";
}

/// Reads every value at or below `view`, which makes any damage there known to the document.
inline void read_everything(const MessageView& view) {
  for (const Field field : fields_of(view.message_type())) {
    view.visit(field, []<class Value>(const Value& value) {
      if constexpr (std::is_same_v<Value, MessageView>) {
        if (value.exists()) read_everything(value);
      } else if constexpr (std::is_same_v<Value, List<MessageView>>) {
        for (const MessageView element : value) read_everything(element);
      } else if constexpr (requires { typename Value::const_iterator; }) {
        for ([[maybe_unused]] const auto element : value) {
        }
      }
    });
  }
}

/// How the two libraries disagree on any bytes at all, sound or not. Empty if they agree.
inline std::string disagreement(std::string_view bytes, MessageType type, Verify verify) {
  const std::unique_ptr<pb::Message> theirs = new_reference(type);
  const bool parsed = theirs->ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  const Result<Document> ours = Document::open(in_memory(bytes), type, {.verify = verify});
  if (!ours) {
    const bool wanted = parsed && (type != MessageType::model ||
                                   dynamic_cast<const onnx::ModelProto&>(*theirs).has_graph());
    return wanted ? "refused: " + ours.error().message() : "";
  }
  if (!parsed) {
    read_everything(ours->view());
    const bool noticed = ours->damage() || (verify == Verify::lazy && !ours->verify());
    return noticed ? "" : "accepted what libprotobuf refuses";
  }
  std::string found = first_difference(*theirs, ours->view());
  if (const auto damage = ours->damage()) return "false damage: " + damage->message();
  return found;
}

}  // namespace onnxmap::test
