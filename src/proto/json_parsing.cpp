#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/escape.hpp"
#include "onnxmap/limits.hpp"
#include "onnxmap/proto/json.hpp"
#include "proto/editing.hpp"
#include "proto/failure.hpp"
#include "proto/spelling.hpp"

// Reading protobuf's JSON. A library would do it, but the drop-in must bring a loader none.
namespace onnxmap::proto {

namespace detail {
namespace {

using onnxmap::detail::concat;
using onnxmap::detail::quote;

template <std::integral T>
std::optional<T> json_integer(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  const std::string_view digits = text.substr(is_negative ? 1 : 0);
  if (const auto magnitude = digits_in(digits, 10)) return with_sign<T>(magnitude, is_negative);
  // Such as 1.0 or 1e3.
  const double real = real_in(digits).value_or(-1);
  if (real < 0 || real >= 0x1p64 || real != std::floor(real)) return std::nullopt;
  return with_sign<T>(static_cast<std::uint64_t>(real), is_negative);
}

template <std::floating_point T>
std::optional<T> json_real(std::string_view text) {
  constexpr T infinity = std::numeric_limits<T>::infinity();
  if (text == "NaN") return std::numeric_limits<T>::quiet_NaN();
  if (text == "Infinity" || text == "-Infinity") return text[0] == '-' ? -infinity : infinity;
  const std::optional<double> real = real_in(text);
  if (!real) return std::nullopt;
  const T number = sizeof(T) == 4 ? narrowed(*real) : static_cast<T>(*real);
  return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

/// In either alphabet, with or without padding.
bool decode_base64(std::string_view text, std::string& out) {
  const std::string_view digits = text.substr(0, text.find_last_not_of('=') + 1);
  if (digits.size() % 4 == 1 || text.size() - digits.size() > 2) return false;
  std::uint32_t bits = 0;
  unsigned count = 0;
  for (const char digit : digits) {
    const std::size_t value = base64_digits.find(digit == '-' ? '+' : digit == '_' ? '/' : digit);
    if (value == std::string_view::npos) return false;
    bits = bits << 6U | static_cast<std::uint32_t>(value);
    count += 6;
    if (count >= 8) out += static_cast<char>(bits >> (count -= 8));
  }
  return true;
}

class JsonParser {
 public:
  JsonParser(std::string_view text, const util::JsonParseOptions& options)
      : text_(text), options_(options) {}

  Result<void> read_all(MessageLite& message) {
    ONNXMAP_TRY(read_object(&message, 0));
    skip_space();
    return text_.at_end() ? Result<void>() : expected("the end");
  }

 private:
  void skip_space() noexcept { text_.take_any_of(" \t\n\r"); }
  bool take(std::string_view symbol) noexcept {
    skip_space();
    return text_.take_if(symbol);
  }
  Error expected(std::string_view what) const { return text_.error(concat("expected ", what)); }

  /// After the opening bracket.
  template <class Read>
  Result<void> read_items(std::string_view closing, std::uint32_t depth, Read read) {
    if (depth > 2 * Limits().max_nesting) return text_.error("it nests too deeply");
    while (!take(closing)) {
      ONNXMAP_TRY(read());
      if (take(closing)) break;
      if (!take(",")) return expected(concat("',' or ", quote(closing)));
    }
    return {};
  }

  /// Without a message, it is skipped.
  Result<void> read_object(MessageLite* message, std::uint32_t depth) {
    if (!take("{")) return expected("'{'");
    return read_items("}", depth, [&]() -> Result<void> {
      if (!take("\"")) return expected("the name of a field");
      ONNXMAP_TRY_SET(const std::string name, read_string());
      if (!take(":")) return expected("':'");
      const Member* const member = message != nullptr ? find(*message, name) : nullptr;
      if (member != nullptr) return read_field(*message, *member, depth + 1);
      if (options_.ignore_unknown_fields) return skip_value(depth + 1);
      return text_.error(concat(message->GetTypeName(), " has no field ", quote(name)));
    });
  }

  static const Member* find(const MessageLite& message, std::string_view name) {
    const Descriptor& described = *descriptor_of(message.message_type());
    for (const Member& member : layout_of(message).members) {
      const std::string& json_name = described.field(member.index)->json_name();
      if (name == member.spec->name || name == json_name) return &member;
    }
    return nullptr;
  }

  Result<void> skip_value(std::uint32_t depth) {
    if (take("[")) return read_items("]", depth, [&] { return skip_value(depth + 1); });
    if (text_.peek() == '{') return read_object(nullptr, depth);
    if (take("null") || take("true") || take("false")) return {};
    ONNXMAP_TRY(read_scalar());
    return {};
  }

  Result<void> read_field(MessageLite& message, const Member& member, std::uint32_t depth) {
    if (!member.is_list() || !take("[")) return read_value(message, member, depth);
    return read_items("]", depth, [&] { return read_value(message, member, depth + 1); });
  }

  Result<void> read_value(MessageLite& message, const Member& member, std::uint32_t depth) {
    if (take("null")) return {};
    if (member.is_choice && (Access::state(message) & layout_of(message).oneof_bits) != 0) {
      return text_.error(concat(quote(member.spec->name), " is the second value of its oneof"));
    }
    const FieldType type = member.spec->value.type;
    if (type == FieldType::message) return read_object(&add_child(message, member), depth);
    const bool is_string = text_.peek() == '"';
    ONNXMAP_TRY_SET(const std::string scalar, read_scalar());
    const bool needs_a_string = type == FieldType::string || type == FieldType::bytes;
    if ((is_string || !needs_a_string) && add_scalar(message, member, scalar)) return {};
    return expected(concat("a value that ", quote(member.spec->name), " can have"));
  }

  bool add_scalar(MessageLite& message, const Member& member, const std::string& text) const {
    const auto add = [&](const auto& number) {
      if (number) add_number(message, member, *number);
      return number.has_value();
    };
    switch (member.spec->value.type) {
      case FieldType::int32: return add(json_integer<std::int32_t>(text));
      case FieldType::int64: return add(json_integer<std::int64_t>(text));
      case FieldType::uint64: return add(json_integer<std::uint64_t>(text));
      case FieldType::float32: return add(json_real<float>(text));
      case FieldType::float64: return add(json_real<double>(text));
      case FieldType::enumeration:
        return add(enum_value(member, text)) || options_.ignore_unknown_fields;
      case FieldType::bytes: return decode_base64(text, add_text(message, member));
      default: add_text(message, member) = text; return true;
    }
  }

  std::optional<std::int32_t> enum_value(const Member& member, std::string_view text) const {
    using onnxmap::detail::lower_case;
    for (const EnumValue& value : enum_specs[member.enum_index].values) {
      if (value.name == text || json_integer<std::int32_t>(text) == value.number ||
          (options_.case_insensitive_enum_parsing && lower_case(value.name) == lower_case(text))) {
        return value.number;
      }
    }
    return std::nullopt;
  }

  /// A string's value, or a number's text.
  Result<std::string> read_scalar() {
    if (take("\"")) return read_string();
    const std::string_view number = text_.take_any_of("0123456789+-.eE");
    if (!real_in(number)) return expected("a value");
    return std::string(number);
  }

  /// After the opening quote.
  Result<std::string> read_string() {
    constexpr std::string_view named = "btnfr\"\\/";
    constexpr std::string_view meant = "\b\t\n\f\r\"\\/";
    std::string out;
    while (true) {
      out += text_.take(text_.rest().find_first_of("\"\\"));
      if (text_.take_if("\"")) break;
      if (!text_.take_if("\\")) return expected("the end of the string");
      if (const std::size_t place = named.find(text_.peek()); place != std::string_view::npos) {
        text_.take(1);
        out += meant[place];
      } else if (const auto code = text_.take_if("u") ? text_.take_utf16() : std::nullopt) {
        append_utf8(out, *code);
      } else {
        return text_.error("this is no escape");
      }
    }
    if (!is_utf8(out)) return text_.error("the string is not UTF-8");
    return out;
  }

  TextCursor text_;
  const util::JsonParseOptions& options_;
};

}  // namespace
}  // namespace detail

util::Status util::JsonStringToMessage(const std::string& json, MessageLite* message,
                                       const JsonParseOptions& options) {
  const Result<void> read = detail::within_memory([&]() -> Result<void> {
    const std::unique_ptr<MessageLite> parsed(message->New());
    ONNXMAP_TRY(detail::JsonParser(json, options).read_all(*parsed));
    detail::Access::swap(*message, *parsed);
    return {};
  });
  return read ? Status() : Status(read.error().message());
}

}  // namespace onnxmap::proto
