#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "schema/match.hpp"
#include "wire/encode.hpp"

namespace onnxmap::schema {

/// One message, written field by field.
class Encoder {
 public:
  explicit Encoder(MessageType type) : type_(type) {}

  /// Starts a field whose content the caller appends to `bytes`.
  Encoder& begin(std::string_view field, std::uint64_t size) {
    bytes += wire::encode_head(field_named(type_, field).number, size);
    return *this;
  }
  Encoder& add(std::string_view field, std::string_view content) {
    begin(field, content.size()).bytes += content;
    return *this;
  }
  template <class Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
  Encoder& add(std::string_view field, Number number) {
    bytes += wire::encode_number(field_named(type_, field).number, wire::WireType::varint,
                                 static_cast<std::uint64_t>(number));
    return *this;
  }
  Encoder& add(std::string_view field, std::string_view key, std::string_view value) {
    return add(field,
               Encoder(MessageType::string_string_entry).add("key", key).add("value", value).bytes);
  }

  std::string bytes;

 private:
  MessageType type_;
};

}  // namespace onnxmap::schema
