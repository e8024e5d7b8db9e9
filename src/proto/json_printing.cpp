#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "onnxmap/escape.hpp"
#include "onnxmap/proto/json.hpp"
#include "proto/spelling.hpp"
#include "proto/values.hpp"

// Protobuf's JSON, to the letter.
namespace onnxmap::proto {

namespace detail {
namespace {

/// Controls, what HTML gives a meaning, and characters that cannot be seen.
bool needs_a_json_escape(std::uint32_t code) noexcept {
  constexpr std::array<std::pair<std::uint32_t, std::uint32_t>, 18> ranges{{{0, 0x1F},
                                                                            {'<', '<'},
                                                                            {'>', '>'},
                                                                            {0x7F, 0x9F},
                                                                            {0xAD, 0xAD},
                                                                            {0x600, 0x603},
                                                                            {0x6DD, 0x6DD},
                                                                            {0x70F, 0x70F},
                                                                            {0x17B4, 0x17B5},
                                                                            {0x200B, 0x200F},
                                                                            {0x2028, 0x202E},
                                                                            {0x2060, 0x2064},
                                                                            {0x206A, 0x206F},
                                                                            {0xFEFF, 0xFEFF},
                                                                            {0xFFF9, 0xFFFB},
                                                                            {0x1D173, 0x1D17A},
                                                                            {0xE0001, 0xE0001},
                                                                            {0xE0020, 0xE007F}}};
  return std::ranges::any_of(
      ranges, [&](const auto& range) { return range.first <= code && code <= range.second; });
}

class JsonPrinter {
 public:
  JsonPrinter(std::string& out, const util::JsonPrintOptions& options)
      : out_(out), options_(options) {}

  void print(const MessageLite& message) {
    const MessageType type = message.message_type();
    open('{');
    if (options_.always_print_primitive_fields) {
      // Protobuf then goes by the order of the .proto file, and ends with a oneof's plain value.
      const Descriptor& described = *descriptor_of(type);
      for (int i = 0; i < described.field_count(); ++i) {
        const Member& member = member_of(type, *described.field(i));
        if (!is_plain_choice(member)) print_field(message, member, member.kind != Kind::message);
      }
    }
    for (const Member& member : layout_of(type).members) {
      if (!options_.always_print_primitive_fields || is_plain_choice(member)) {
        print_field(message, member, false);
      }
    }
    close('}');
  }

 private:
  static bool is_plain_choice(const Member& member) noexcept {
    return member.is_choice && member.kind != Kind::message;
  }

  void new_line() {
    if (options_.add_whitespace) out_.append(1, '\n').append(depth_, ' ');
  }
  void open(char bracket) {
    out_ += bracket;
    ++depth_;
    is_first_ = true;
  }
  void next_item() {
    if (!std::exchange(is_first_, false)) out_ += ',';
    new_line();
  }
  void close(char bracket) {
    --depth_;
    if (!std::exchange(is_first_, false)) new_line();
    out_ += bracket;
  }

  void print_field(const MessageLite& message, const Member& member, bool even_if_absent) {
    const bool is_present = member.is_list() ? field<List>(message, member).size() != 0
                                             : Access::may_hold(message, member);
    if (!is_present && !even_if_absent) return;
    const FieldDescriptor& described = *descriptor_of(message.message_type())->field(member.index);
    next_item();
    print_quoted(options_.preserve_proto_field_names ? described.name() : described.json_name());
    out_ += options_.add_whitespace ? ": " : ":";
    if (member.is_list()) open('[');
    const auto take = [this](const Member& its, const auto& value) { print_item(its, value); };
    with_field(message, member, ValueGiver<decltype(take)>{member, take});
    if (member.is_list()) close(']');
  }

  template <class T>
  void print_item(const Member& member, const RepeatedField<T>& numbers) {
    for (const T number : numbers) print_item(member, number);
  }
  void print_item(const Member& member, const auto& value) {
    if (member.is_list()) next_item();
    print_value(*member.spec, value);
  }

  void print_value(const FieldSpec& /*spec*/, const MessageLite& child) { print(child); }
  void print_value(const FieldSpec& /*spec*/, const RawData& bytes) {
    print_base64(text_of(bytes));
  }
  void print_value(const FieldSpec& spec, std::string_view text) {
    spec.value.type == FieldType::bytes ? print_base64(text) : print_text(text);
  }
  void print_value(const FieldSpec& spec, std::integral auto number) {
    const auto place = static_cast<std::uint64_t>(number);
    if (place < spec.value.enum_names.size() && !options_.always_print_enums_as_ints) {
      return print_quoted(spec.value.enum_names[static_cast<std::size_t>(place)]);
    }
    // Many readers keep numbers as doubles, so one of 64 bits is a string.
    sizeof number == 8 ? print_quoted(std::to_string(number))
                       : void(out_ += std::to_string(number));
  }
  void print_value(const FieldSpec& /*spec*/, std::floating_point auto number) {
    if (std::isnan(number)) return print_quoted("NaN");
    if (std::isinf(number)) return print_quoted(number < 0 ? "-Infinity" : "Infinity");
    out_ += real_text(number);
  }

  void print_quoted(std::string_view plain) { out_.append(1, '"').append(plain).append(1, '"'); }

  void print_base64(std::string_view bytes) {
    out_ += '"';
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
      const std::string_view group = bytes.substr(at, 3);
      std::uint32_t bits = 0;
      for (std::size_t i = 0; i < 3; ++i) {
        bits = bits << 8U | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0U);
      }
      for (std::size_t i = 0; i < 4; ++i) {
        out_ += i <= group.size() ? base64_digits[bits >> (18 - 6 * i) & 63U] : '=';
      }
    }
    out_ += '"';
  }

  void print_text(std::string_view text) {
    out_ += '"';
    while (!text.empty()) {
      const auto lead = static_cast<unsigned char>(text.front());
      const auto ones = static_cast<unsigned>(std::countl_one(lead));
      const std::string_view character = text.substr(0, std::max(ones, 1U));
      const bool is_sound = ones == 0 || is_utf8(character);
      text.remove_prefix(is_sound ? character.size() : 1);
      if (!is_sound) continue;
      std::uint32_t code = lead & 0x7FU >> ones;
      for (const char more : character.substr(1))
        code = code << 6U | (static_cast<unsigned char>(more) & 0x3FU);
      print_character(character, code);
    }
    out_ += '"';
  }

  void print_character(std::string_view character, std::uint32_t code) {
    constexpr std::string_view meant = "\b\t\n\f\r\"\\";
    constexpr std::string_view named = "btnfr\"\\";
    if (const std::size_t place = meant.find(character); place != std::string_view::npos) {
      out_.append(1, '\\').append(1, named[place]);
    } else if (!needs_a_json_escape(code)) {
      out_ += character;
    } else if (code < 0x10000) {
      print_utf16(code);
    } else {
      print_utf16(0xD800 + ((code - 0x10000) >> 10U));
      print_utf16(0xDC00 + (code & 0x3FFU));
    }
  }

  void print_utf16(std::uint32_t unit) {
    out_ += "\\u";
    for (const unsigned shift : {12U, 8U, 4U, 0U}) out_ += hexadecimal_digits[unit >> shift & 15U];
  }

  std::string& out_;
  const util::JsonPrintOptions& options_;
  std::size_t depth_ = 0;
  bool is_first_ = true;
};

}  // namespace
}  // namespace detail

util::Status util::MessageToJsonString(const MessageLite& message, std::string* out,
                                       const JsonPrintOptions& options) {
  detail::JsonPrinter(*out, options).print(message);
  if (options.add_whitespace) *out += '\n';
  return {};
}

}  // namespace onnxmap::proto
