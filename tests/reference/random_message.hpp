#pragma once

#include <random>
#include <string>

#include "support/compare.hpp"

namespace onnxmap::test {

/// Gives two fields in three a random value, or a few, down to `depth` levels of messages.
inline void fill_randomly(pb::Message& message, std::mt19937_64& random, int depth) {
  const pb::Reflection& r = *message.GetReflection();
  for (int index = 0; index < message.GetDescriptor()->field_count(); ++index) {
    const pb::FieldDescriptor* field = message.GetDescriptor()->field(index);
    const auto put = [&](auto set, auto add, const auto& value) {
      (r.*(field->is_repeated() ? add : set))(&message, field, value);
    };
    for (auto count = random() % 3; count != 0; --count) {
      const std::uint64_t shift = random() % 64;
      const std::uint64_t bits = random() >> shift;
      const auto small = static_cast<std::int32_t>(bits);
      using R = pb::Reflection;
      using F = pb::FieldDescriptor;
      switch (field->cpp_type()) {
        case F::CPPTYPE_INT32: put(&R::SetInt32, &R::AddInt32, small); break;
        case F::CPPTYPE_INT64: put(&R::SetInt64, &R::AddInt64, bits); break;
        case F::CPPTYPE_UINT64: put(&R::SetUInt64, &R::AddUInt64, bits); break;
        case F::CPPTYPE_FLOAT: put(&R::SetFloat, &R::AddFloat, small); break;
        case F::CPPTYPE_DOUBLE: put(&R::SetDouble, &R::AddDouble, small); break;
        case F::CPPTYPE_STRING: put(&R::SetString, &R::AddString, std::to_string(small)); break;
        case F::CPPTYPE_ENUM:
          put(&R::SetEnumValue, &R::AddEnumValue, bits % field->enum_type()->value_count());
          break;
        default:
          if (depth == 0) break;
          fill_randomly(field->is_repeated() ? *r.AddMessage(&message, field)
                                             : *r.MutableMessage(&message, field),
                        random, depth - 1);
      }
    }
  }
}

inline std::string random_message(MessageType type, std::mt19937_64& random, int depth) {
  const auto message = new_reference(type);
  fill_randomly(*message, random, depth);
  return message->SerializeAsString();
}

}  // namespace onnxmap::test
