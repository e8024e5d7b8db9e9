#include <concepts>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <type_traits>

#include "onnxmap/proto.hpp"
#include "proto/spelling.hpp"
#include "proto/values.hpp"
#include "views/source.hpp"
#include "write/text_printer.hpp"

// The text of `DebugString`, to the letter.
namespace onnxmap::proto {

namespace detail {
namespace {

struct StringOut {
  void write(std::string_view more) { text += more; }
  void put(char character) { text += character; }
  static bool failed() noexcept { return false; }

  std::string text;
};

class MessagePrinter {
 public:
  struct Style {
    bool one_line = false;
    bool keeps_utf8 = false;
  };

  static std::string text_of(const MessageLite& message, Style style) {
    MessagePrinter printer(style);
    printer.print(message);
    if (style.one_line && !printer.out_.text.empty()) printer.out_.text.pop_back();
    return std::move(printer.out_.text);
  }

  static std::string value_of(const MessageLite& message, const Member& member, int index) {
    MessagePrinter printer({});
    const bool is_absent = Access::is_not_chosen(message, member);
    with_field(is_absent ? *default_message(message.message_type()) : message, member,
               [&]<class Storage>(const Storage& value) {
                 if constexpr (std::is_same_v<Storage, ChildPointer>) {
                   if (value != nullptr) printer.print(*value);
                 } else if constexpr (std::is_same_v<Storage, ChildList>) {
                   check_index(index, value.size());
                   printer.print(child_at(value, index));
                 } else if constexpr (std::is_same_v<Storage, StringField>) {
                   printer.print(*member.spec, std::string_view(value.get()));
                 } else if constexpr (std::is_same_v<Storage, StringList>) {
                   printer.print(*member.spec, std::string_view(value.Get(index)));
                 } else if constexpr (requires { value.Get(index); }) {
                   printer.print(*member.spec, value.Get(index));
                 } else {
                   printer.print(*member.spec, value);
                 }
               });
    std::string& text = printer.out_.text;
    if (member.spec->value.type == FieldType::message) return std::move(text);
    text.pop_back();
    return text.substr(member.spec->name.size() + std::string_view(": ").size());
  }

 private:
  /// How deep the bytes of an unknown field are still tried as a message.
  static constexpr int guessing_depth = 10;

  explicit MessagePrinter(Style style) : style_(style) {}

  void print(const MessageLite& message) {
    for_each_value(message,
                   [&](const Member& member, const auto& value) { print(*member.spec, value); });
    if (!message.unknown_fields().empty()) {
      print_unknown(message.unknown_fields(), guessing_depth, any_depth);
    }
  }

  void print(const FieldSpec& spec, const MessageLite& child) {
    lines_.open(spec.name);
    print(child);
    lines_.close();
  }
  void print(const FieldSpec& spec, std::string_view text) {
    lines_.text(spec.name, text, style_.keeps_utf8 && spec.value.type == FieldType::string);
  }
  void print(const FieldSpec& spec, const RawData& bytes) { print(spec, detail::text_of(bytes)); }
  void print(const FieldSpec& spec, std::integral auto number) {
    lines_.integer(spec.name, number, spec.value.enum_names);
  }
  void print(const FieldSpec& spec, std::floating_point auto number) {
    lines_.value(spec.name, real_text(number));
  }
  template <class T>
  void print(const FieldSpec& spec, const RepeatedField<T>& numbers) {
    for (const T number : numbers) print(spec, number);
  }

  /// False if the bytes are no message. What was printed of them is then the caller's to take back.
  bool print_unknown(std::string_view records, int guesses_left, int groups_left) {
    io::CodedInputStream in(reinterpret_cast<const std::uint8_t*>(records.data()),
                            std::ssize(records));
    return print_records(in, 0, guesses_left, groups_left) && in.ConsumedEntireMessage();
  }

  /// Goes as far as the tag `end`.
  bool print_records(io::CodedInputStream& in, std::uint32_t end, int guesses_left,
                     int groups_left) {
    for (std::uint32_t tag = in.ReadTag(); tag != end; tag = in.ReadTag()) {
      if (tag >> 3U == 0 || !print_record(in, tag, guesses_left, groups_left)) return false;
    }
    return true;
  }

  bool print_record(io::CodedInputStream& in, std::uint32_t tag, int guesses_left,
                    int groups_left) {
    const std::string name = std::to_string(tag >> 3U);
    std::uint64_t wide = 0;
    std::uint32_t narrow = 0;
    switch (static_cast<WireType>(tag & 7U)) {
      case WireType::varint:
        if (!in.ReadVarint64(&wide)) return false;
        lines_.integer(name, wide);
        return true;
      case WireType::fixed32:
        if (!in.ReadLittleEndian32(&narrow)) return false;
        lines_.value(name, hexadecimal(narrow, sizeof narrow));
        return true;
      case WireType::fixed64:
        if (!in.ReadLittleEndian64(&wide)) return false;
        lines_.value(name, hexadecimal(wide, sizeof wide));
        return true;
      case WireType::delimited: {
        std::string bytes;
        if (!in.ReadVarint32(&narrow) || !in.ReadString(&bytes, static_cast<int>(narrow))) {
          return false;
        }
        print_unknown_bytes(name, bytes, guesses_left);
        return true;
      }
      case WireType::group_start: {
        lines_.open(name);
        const bool whole =
            groups_left > 0 && print_records(in, tag + 1, guesses_left - 1, groups_left - 1);
        lines_.close();
        return whole;
      }
      default: return false;
    }
  }

  void print_unknown_bytes(std::string_view name, std::string_view bytes, int guesses_left) {
    if (!bytes.empty() && guesses_left > 0) {
      const std::size_t before = out_.text.size();
      lines_.open(name);
      const bool is_message = print_unknown(bytes, guesses_left - 1, guesses_left);
      lines_.close();
      if (is_message) return;
      out_.text.resize(before);
    }
    lines_.text(name, bytes, false);
  }

  static std::string hexadecimal(std::uint64_t bits, std::size_t size) {
    std::string text = "0x";
    for (std::size_t digit = 2 * size; digit-- > 0;)
      text += "0123456789abcdef"[bits >> (4 * digit) & 15U];
    return text;
  }

  /// No parse nests groups deeper.
  static constexpr int any_depth = onnxmap::detail::highest_nesting_limit;

  Style style_;
  StringOut out_;
  write::TextPrinter<StringOut> lines_{out_, style_.one_line};
};

}  // namespace
}  // namespace detail

std::string MessageLite::DebugString() const { return detail::MessagePrinter::text_of(*this, {}); }

std::string MessageLite::ShortDebugString() const {
  return detail::MessagePrinter::text_of(*this, {.one_line = true});
}

std::string MessageLite::Utf8DebugString() const {
  return detail::MessagePrinter::text_of(*this, {.keeps_utf8 = true});
}

void MessageLite::PrintDebugString() const { std::fputs(DebugString().c_str(), stdout); }

bool TextFormat::Print(const MessageLite& message, io::ZeroCopyOutputStream* out) {
  io::CodedOutputStream coded(out);
  coded.WriteString(message.DebugString());
  return !coded.HadError();
}

void TextFormat::PrintFieldValueToString(const MessageLite& message, const FieldDescriptor* field,
                                         int index, std::string* out) {
  const MessageType type = message.message_type();
  if (field->containing_type() != detail::descriptor_of(type)) {
    detail::stop("a field was asked of another type of message");
  }
  *out = detail::MessagePrinter::value_of(message, detail::member_of(type, *field), index);
}

bool TextFormat::PrintToString(const MessageLite& message, std::string* out) {
  *out = message.DebugString();
  return true;
}

}  // namespace onnxmap::proto
