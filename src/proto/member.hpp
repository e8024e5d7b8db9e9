#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string_view>

#include "onnxmap/detail/schema.hpp"

// A field as its class holds it, and what the generated table of those is written with.
namespace onnxmap::proto::detail {

using onnxmap::detail::FieldSpec;
using onnxmap::detail::Label;
using onnxmap::detail::WireType;

// clang-format off
/// How a field is held. The lists are in the order of what they hold.
enum class Kind : std::uint8_t {
  raw_data,
  int32,  int64,  uint64,  float32,  float64,  string,  message,
  int32s, int64s, uint64s, float32s, float64s, strings, messages,
};
// clang-format on

struct Member {
  constexpr std::uint32_t bit() const noexcept { return 1U << position; }
  constexpr bool is_list() const noexcept { return kind >= Kind::int32s; }
  /// Of one number.
  constexpr std::size_t width() const noexcept {
    return kind == Kind::int32s || kind == Kind::float32s ? 4 : 8;
  }

  const FieldSpec* spec = nullptr;
  std::uint16_t offset = 0;
  Kind kind{};
  std::uint8_t position = 0;  ///< In the schema table.
  std::uint8_t index = 0;     ///< In the .proto file.
  std::uint8_t enum_index = 0;
  /// The members of a oneof share their memory, which means nothing for one that is not marked.
  bool is_choice = false;
  std::uint8_t tag = 0;  ///< Of a single value.
};

struct FieldPlace {
  std::string_view name;
  std::size_t offset;
  std::uint8_t index;
  std::uint8_t enum_index = 0;
};

struct EnumValue {
  std::string_view name;
  int number;
};

struct EnumSpec {
  std::string_view name;
  std::span<const EnumValue> values;
};

constexpr Kind kind_of(const FieldSpec& spec) noexcept {
  const auto one_or_many = [&](Kind one, Kind many) { return spec.is_list() ? many : one; };
  switch (spec.value.type) {
    case FieldType::int32:
    case FieldType::enumeration: return one_or_many(Kind::int32, Kind::int32s);
    case FieldType::int64: return one_or_many(Kind::int64, Kind::int64s);
    case FieldType::uint64: return one_or_many(Kind::uint64, Kind::uint64s);
    case FieldType::float32: return one_or_many(Kind::float32, Kind::float32s);
    case FieldType::float64: return one_or_many(Kind::float64, Kind::float64s);
    case FieldType::message: return one_or_many(Kind::message, Kind::messages);
    case FieldType::string:
    case FieldType::bytes: break;
  }
  if (spec.name == "raw_data") return Kind::raw_data;
  return one_or_many(Kind::string, Kind::strings);
}

/// The classes come from onnx's descriptors. This does not compile if the schema table differs.
template <std::size_t Count>
constexpr std::array<Member, Count> place(MessageType type,
                                          const std::array<FieldPlace, Count>& fields) {
  const std::span<const FieldSpec> specs = onnxmap::detail::spec_of(type).fields;
  static_assert(Count <= 24, "a message has 24 bits for the presence of its fields");
  if (!std::ranges::equal(specs, fields, {}, &FieldSpec::name, &FieldPlace::name)) {
    throw std::logic_error("the fields differ: run scripts/make_proto_classes.py");
  }
  std::array<Member, Count> members{};
  for (std::size_t i = 0; i < Count; ++i) {
    members[i] = {&specs[i],
                  static_cast<std::uint16_t>(fields[i].offset),
                  kind_of(specs[i]),
                  static_cast<std::uint8_t>(i),
                  fields[i].index,
                  fields[i].enum_index,
                  specs[i].label == Label::oneof,
                  static_cast<std::uint8_t>(specs[i].tag())};
  }
  return members;
}

}  // namespace onnxmap::proto::detail
