#include "write/values.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/reflection.hpp"
#include "views/access.hpp"
#include "views/fetching.hpp"
#include "wire/encode.hpp"

namespace onnxmap::write {

namespace {

/// Nothing unless the value is an integer that fits.
template <class Integer>
std::optional<std::uint64_t> integer_bits(const FieldValue& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value.held)) {
    if (std::in_range<Integer>(*number)) return static_cast<std::uint64_t>(*number);
  }
  if (const auto* number = std::get_if<std::uint64_t>(&value.held)) {
    if (std::in_range<Integer>(*number)) return *number;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> real_bits(FieldType type, const FieldValue& value) {
  std::optional<double> real;
  if (const auto* number = std::get_if<double>(&value.held)) real = *number;
  if (const auto* number = std::get_if<std::int64_t>(&value.held))
    real = static_cast<double>(*number);
  if (const auto* number = std::get_if<std::uint64_t>(&value.held))
    real = static_cast<double>(*number);
  if (!real) return std::nullopt;
  if (type == FieldType::float64) return std::bit_cast<std::uint64_t>(*real);
  if (std::isfinite(*real) && std::abs(*real) > std::numeric_limits<float>::max()) {
    return std::nullopt;
  }
  return std::bit_cast<std::uint32_t>(static_cast<float>(*real));
}

std::optional<std::uint64_t> enum_bits(const FieldSpec& field, const FieldValue& value) {
  const std::span<const std::string_view> names = field.value.enum_names;
  std::optional<std::uint64_t> bits = integer_bits<std::uint64_t>(value);
  if (const auto* name = std::get_if<std::string_view>(&value.held)) {
    bits = static_cast<std::uint64_t>(std::ranges::find(names, *name) - names.begin());
  }
  return bits < names.size() ? bits : std::nullopt;
}

std::optional<std::uint64_t> number_bits(const FieldSpec& field, const FieldValue& value) {
  switch (field.value.type) {
    case FieldType::int32: return integer_bits<std::int32_t>(value);
    case FieldType::int64: return integer_bits<std::int64_t>(value);
    case FieldType::uint64: return integer_bits<std::uint64_t>(value);
    case FieldType::float32:
    case FieldType::float64: return real_bits(field.value.type, value);
    case FieldType::enumeration: return enum_bits(field, value);
    default: return std::nullopt;
  }
}

Error unsuitable_value(const FieldSpec& field) {
  std::string wanted;
  switch (field.value.type) {
    case FieldType::int32: wanted = "an integer that fits int32"; break;
    case FieldType::int64: wanted = "an integer that fits int64"; break;
    case FieldType::uint64: wanted = "an integer that is not negative"; break;
    case FieldType::float32: wanted = "a number that fits a float"; break;
    case FieldType::float64: wanted = "a number"; break;
    case FieldType::enumeration: wanted = "a name or number of its enum"; break;
    case FieldType::string:
    case FieldType::bytes: wanted = "a string"; break;
    case FieldType::message: wanted = detail::concat("a ", name_of(field.value.message)); break;
  }
  return {ErrorCode::type_mismatch, detail::concat(field.name, " takes ", wanted)};
}

/// Whether the bytes would read as the field's message, at that depth.
Result<void> require_message(const View& parent, const FieldSpec& field, Bytes bytes) {
  const std::int32_t depth_left = detail::Access::extent(parent).depth_left - 1;
  if (depth_left < 0) return Error(ErrorCode::limit_exceeded, "messages would nest too deeply");
  const Result<Document> opened =
      Document::open(Memory{bytes}, field.value.message,
                     {.limits = {.max_nesting = static_cast<std::uint32_t>(depth_left)}});
  if (opened) return {};
  return Error(opened.error().code(),
               detail::concat("the value for ", field.name, " is not a sound ",
                              name_of(field.value.message), ": ", opened.error().reason()));
}

Result<NewValue> encode_view(const View& parent, const FieldSpec& field, const View& view) {
  if (field.value.type != FieldType::message || view.message_type() != field.value.message) {
    return unsuitable_value(field);
  }
  if (!view.exists()) return NewValue(wire::encode_head(field.number, 0));
  ONNXMAP_TRY(detail::fetch_serialized(view));
  for (const Bytes piece : view.serialized()) {
    ONNXMAP_TRY(require_message(parent, field, piece));
  }
  return NewValue(CopiedMessage{view, detail::Access::extent(view).source->shared_from_this()});
}

}  // namespace

Result<NewValue> encode_value(const View& message, const FieldSpec& field,
                              const FieldValue& value) {
  if (const auto* view = std::get_if<View>(&value.held)) return encode_view(message, field, *view);
  if (const std::optional<std::uint64_t> bits = number_bits(field, value)) {
    return NewValue(wire::encode_number(field.number, field.wire_type(), *bits));
  }
  const auto* text = std::get_if<std::string_view>(&value.held);
  if (text == nullptr || field.wire_type() != wire::WireType::delimited) {
    return unsuitable_value(field);
  }
  const auto copy = std::make_shared<const std::string>(*text);
  const Bytes bytes = std::as_bytes(std::span(*copy));
  if (field.value.type == FieldType::message) {
    ONNXMAP_TRY(require_message(message, field, bytes));
  }
  return NewValue(Memory{bytes, copy});
}

}  // namespace onnxmap::write
