#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

#include "proto/layout.hpp"
#include "proto/pool.hpp"

// What the generated source is written with.
namespace onnxmap::proto::detail {

struct FieldOffset {
  std::string_view name;
  std::size_t offset;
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

// The classes come from onnx's descriptors. These do not compile if the schema table differs.

constexpr MessageType type_named(std::string_view name) {
  for (const auto& message : onnxmap::detail::table::messages) {
    if (message.name == name) return message.type;
  }
  throw std::logic_error("the schema table lacks this message");
}

template <std::size_t Count>
constexpr std::array<Member, Count> place(MessageType type,
                                          const std::array<FieldOffset, Count>& fields) {
  const std::span<const FieldSpec> specs = onnxmap::detail::spec_of(type).fields;
  static_assert(Count <= 32, "a message has 32 bits for the presence of its fields");
  if (!std::ranges::equal(specs, fields, {}, &FieldSpec::name, &FieldOffset::name)) {
    throw std::logic_error("the fields differ: run scripts/make_proto_classes.py");
  }
  std::array<Member, Count> members{};
  for (std::size_t i = 0; i < Count; ++i) {
    members[i] = {&specs[i], static_cast<std::uint16_t>(fields[i].offset), kind_of(specs[i]),
                  static_cast<std::uint8_t>(i)};
  }
  return members;
}

constexpr Layouts in_order_of_type(const Layouts& all) {
  Layouts ordered{};
  for (const Layout* layout : all) ordered.at(static_cast<std::size_t>(layout->type)) = layout;
  return ordered;
}

template <class Class>
MessageLite* construct(void* memory) noexcept {
  return ::new (memory) Class;
}

template <class Class>
constexpr Layout lay_out(MessageType type, std::span<const Member> members) {
  static_assert(sizeof(Class) <= Pool::largest_object && alignof(Class) <= alignof(Owning));
  Layout layout{type, sizeof(Class), construct<Class>, members};
  for (const Member& member : members) {
    layout.by_tag.at(member.spec->tag()) = static_cast<std::uint8_t>(member.position + 1);
  }
  return layout;
}

/// Never destroyed, so that static destructors may still use it.
template <class T>
T& lasting_instance() {
  alignas(T) static std::byte memory[sizeof(T)];
  static T* const instance = ::new (memory) T;
  return *instance;
}

/// Likewise.
inline EnumNames lasting_names(std::initializer_list<const char*> names) {
  std::string* const kept = std::allocator<std::string>().allocate(names.size());
  std::uninitialized_copy(names.begin(), names.end(), kept);
  return {kept, static_cast<int>(names.size())};
}

}  // namespace onnxmap::proto::detail
