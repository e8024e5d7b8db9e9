#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/proto.hpp"
#include "proto/editing.hpp"
#include "proto/failure.hpp"
#include "proto/spelling.hpp"
#include "views/source.hpp"

// Reading protobuf's text form.
namespace onnxmap::proto {

namespace detail {
namespace {

using onnxmap::detail::concat;
using onnxmap::detail::quote;

bool is_digit(char letter) noexcept { return '0' <= letter && letter <= '9'; }

/// Whether it starts as an octal or a hexadecimal number does.
bool has_a_base(std::string_view word) noexcept {
  return word.size() > 1 && word[0] == '0' &&
         (is_digit(word[1]) || word[1] == 'x' || word[1] == 'X');
}

std::optional<std::uint64_t> magnitude_in(std::string_view word) noexcept {
  if (!has_a_base(word)) return digits_in(word, 10);
  return is_digit(word[1]) ? digits_in(word, 8) : digits_in(word.substr(2), 16);
}

std::optional<double> unsigned_real_in(std::string_view word) {
  const std::string name = onnxmap::detail::lower_case(word);
  if (name == "inf" || name == "infinity") return std::numeric_limits<double>::infinity();
  if (name == "nan") return std::numeric_limits<double>::quiet_NaN();
  if (has_a_base(word)) return std::nullopt;
  return real_in(word.substr(0, word.size() - (name.ends_with('f') ? 1 : 0)));
}

class TextParser {
 public:
  TextParser(std::string_view text, bool may_repeat) : text_(text), may_repeat_(may_repeat) {}

  /// Reads fields as far as `closing`, or without one to the end.
  Result<void> read_fields(MessageLite& message, std::string_view closing, std::uint32_t depth) {
    if (depth > onnxmap::detail::highest_nesting_limit) return text_.error("it nests too deeply");
    while (!take(closing)) {
      if (text_.at_end()) return closing.empty() ? Result<void>() : expected(quote(closing));
      ONNXMAP_TRY(read_field(message, depth));
      if (!take(";")) take(",");
    }
    return {};
  }

 private:
  void skip_space() noexcept {
    text_.take_any_of(" \t\n\r\v\f");
    while (text_.peek() == '#') {
      text_.take(text_.rest().find_first_of(std::string_view("\n\0", 2)));
      text_.take_any_of(" \t\n\r\v\f");
    }
  }

  bool take(std::string_view symbol) noexcept {
    skip_space();
    return text_.take_if(symbol);
  }

  /// A name, or a number without its sign.
  std::string_view take_word() noexcept {
    skip_space();
    const std::string_view rest = text_.rest();
    const bool is_number = is_digit(text_.peek()) || text_.peek() == '.';
    std::size_t size = 0;
    for (char before = 0; size < rest.size(); ++size) {
      const auto letter = static_cast<char>(rest[size] | ' ');
      const bool is_sign = (rest[size] == '+' || rest[size] == '-') && before == 'e';
      const bool continues_a_number = is_number && (rest[size] == '.' || is_sign);
      const bool is_letter = ('a' <= letter && letter <= 'z') || rest[size] == '_';
      if (!is_letter && !is_digit(rest[size]) && !continues_a_number) break;
      before = letter;
    }
    return text_.take(size);
  }

  Error expected(std::string_view what) const { return text_.error(concat("expected ", what)); }

  Result<void> read_field(MessageLite& message, std::uint32_t depth) {
    const std::string name(take_word());
    if (name.empty()) return expected("the name of a field");
    const Layout& layout = layout_of(message);
    const FieldDescriptor* const described = descriptor_of(layout.type)->FindFieldByName(name);
    if (described == nullptr) {
      return text_.error(concat(message.GetTypeName(), " has no field ", quote(name)));
    }
    const Member& member = member_of(layout.type, *described);
    const std::uint32_t rivals = member.is_choice ? layout.oneof_bits : member.bit();
    if (!may_repeat_ && (Access::state(message) & rivals) != 0) {
      return text_.error(concat(quote(name), ", or another of its oneof, was given before"));
    }
    if (!take(":") && member.spec->value.type != FieldType::message) return expected("':'");
    if (!member.is_list() || !take("[")) return read_value(message, member, depth);
    if (take("]")) return {};
    do {
      ONNXMAP_TRY(read_value(message, member, depth));
    } while (take(","));
    return take("]") ? Result<void>() : expected("',' or ']'");
  }

  Result<void> read_value(MessageLite& message, const Member& member, std::uint32_t depth) {
    switch (member.spec->value.type) {
      case FieldType::int32: return add(message, member, read_integer<std::int32_t>());
      case FieldType::int64: return add(message, member, read_integer<std::int64_t>());
      case FieldType::uint64: return add(message, member, read_integer<std::uint64_t>());
      case FieldType::float64: return add(message, member, read_real());
      case FieldType::float32: {
        const std::optional<double> real = read_real();
        return add(message, member, real ? std::optional(narrowed(*real)) : std::nullopt);
      }
      case FieldType::enumeration: return add(message, member, read_enum(member));
      case FieldType::string:
      case FieldType::bytes: return read_strings(add_text(message, member));
      case FieldType::message: break;
    }
    const bool has_angles = take("<");
    if (!has_angles && !take("{")) return expected("'{'");
    return read_fields(add_child(message, member), has_angles ? ">" : "}", depth + 1);
  }

  template <Number T>
  Result<void> add(MessageLite& message, const Member& member, std::optional<T> number) const {
    if (!number) return expected(concat("a value that ", quote(member.spec->name), " can have"));
    add_number(message, member, *number);
    return {};
  }

  template <std::integral T>
  std::optional<T> read_integer() noexcept {
    const bool is_negative = take("-");
    return with_sign<T>(magnitude_in(take_word()), is_negative);
  }

  std::optional<double> read_real() {
    const bool is_negative = take("-");
    const std::optional<double> real = unsigned_real_in(take_word());
    return real && is_negative ? -*real : real;
  }

  std::optional<std::int32_t> read_enum(const Member& member) {
    const EnumDescriptor& values = *enum_descriptor(member.enum_index);
    skip_space();
    const EnumValueDescriptor* const found =
        is_digit(text_.peek()) || text_.peek() == '-'
            ? values.FindValueByNumber(read_integer<std::int32_t>().value_or(-1))
            : values.FindValueByName(std::string(take_word()));
    return found != nullptr ? std::optional(found->number()) : std::nullopt;
  }

  /// Strings that follow one another are one.
  Result<void> read_strings(std::string& out) {
    for (bool is_first = true;; is_first = false) {
      const std::string_view mark = take("\"") ? "\"" : take("'") ? "'" : "";
      if (mark.empty()) return is_first ? expected("a string") : Result<void>();
      while (!text_.take_if(mark)) {
        if (text_.peek() == '\n' || text_.peek() == '\0') return expected("the end of the string");
        if (!text_.take_if("\\")) {
          out += text_.take(1);
        } else if (!read_escape(out)) {
          return text_.error("this is no escape");
        }
      }
    }
  }

  bool read_escape(std::string& out) {
    constexpr std::string_view named = "abfnrtv\\?'\"";
    constexpr std::string_view meant = "\a\b\f\n\r\t\v\\?'\"";
    std::optional<std::uint64_t> code;
    bool is_a_byte = true;
    if (const std::size_t place = named.find(text_.peek()); place != std::string_view::npos) {
      text_.take(1);
      code = meant[place];
    } else if (text_.take_if("x")) {
      code = digits_in(text_.take_any_of(hexadecimal_digits, 2), 16);
    } else if (text_.take_if("u")) {
      code = text_.take_utf16();
      is_a_byte = false;
    } else if (text_.take_if("U")) {
      const std::string_view digits = text_.take_any_of(hexadecimal_digits, 8);
      if (digits.size() == 8) code = digits_in(digits, 16);
      is_a_byte = false;
    } else {
      code = digits_in(text_.take_any_of("01234567", 3), 8);
    }
    if (!code || *code > 0x10FFFF) return false;
    is_a_byte ? out.push_back(static_cast<char>(*code))
              : append_utf8(out, static_cast<std::uint32_t>(*code));
    return true;
  }

  TextCursor text_;
  bool may_repeat_;
};

bool merge_text(std::string_view text, MessageLite& message, bool may_repeat) {
  return succeeded(
      within_memory([&] { return TextParser(text, may_repeat).read_fields(message, "", 0); }));
}

bool merge_text(io::ZeroCopyInputStream& in, MessageLite& message, bool may_repeat) {
  return succeeded(within_memory([&]() -> Result<void> {
    std::string text;
    const void* data = nullptr;
    for (int size = 0; in.Next(&data, &size);) {
      text.append(static_cast<const char*>(data), static_cast<std::size_t>(size));
    }
    if (const int error = Access::error_number(in)) return stream_error(error, "cannot read");
    return TextParser(text, may_repeat).read_fields(message, "", 0);
  }));
}

}  // namespace
}  // namespace detail

bool TextFormat::Parse(io::ZeroCopyInputStream* in, MessageLite* message) {
  message->Clear();
  return detail::merge_text(*in, *message, false);
}

bool TextFormat::ParseFromString(const std::string& text, MessageLite* message) {
  message->Clear();
  return detail::merge_text(text, *message, false);
}

bool TextFormat::Merge(io::ZeroCopyInputStream* in, MessageLite* message) {
  return detail::merge_text(*in, *message, true);
}

bool TextFormat::MergeFromString(const std::string& text, MessageLite* message) {
  return detail::merge_text(text, *message, true);
}

}  // namespace onnxmap::proto
