#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string_view>

#include "dump/forms.hpp"
#include "onnxmap/escape.hpp"
#include "onnxmap/tensor.hpp"
#include "print/wording.hpp"

namespace onnxmap::dumping {

namespace {

/// Writes protobuf's text format.
class TextDump {
 public:
  TextDump(const DumpOptions& options, printing::Output& out) : options_(options), out_(out) {}

  void write_fields(const MessageView& message) {
    if (!bring_in_payload(message, options_, out_)) return;
    for (const Field field : fields_of(message.message_type())) {
      if (!is_shown(message, field, options_)) continue;
      message.visit(field, [&](const auto& content) { write_field(field, content); });
    }
    options_.data ? release_payload(message) : note_omitted_data(message);
    note_other_omissions(message);
  }

 private:
  // Both are kept out of the frames of the recursion.

  ONNXMAP_NOINLINE void note_other_omissions(const MessageView& message) {
    if (has_too_large_a_value(message, options_)) {
      out_.indent(depth_);
      out_.write("# value omitted\n");
    }
    for (const UnknownField& unknown : message.unknown_fields()) {
      out_.indent(depth_);
      out_.print("# unknown field {} omitted\n", unknown.number);
    }
  }

  ONNXMAP_NOINLINE void note_omitted_data(const View& message) {
    const std::optional<TensorView> tensor = message.as<TensorView>();
    if (!tensor || tensor->storage() == Storage::external) return;
    if (tensor->element_count().value_or(1) == 0) return;
    out_.indent(depth_);
    out_.write("# data omitted\n");
  }

  template <class T>
  void write_field(Field field, const List<T>& values) {
    for (const T& value : values) {
      if (out_.failed()) return;
      write_field(field, value);
    }
  }

  void write_field(Field field, const MessageView& message) {
    out_.indent(depth_++);
    out_.write(field.name());
    out_.write(" {\n");
    write_fields(message);
    out_.indent(--depth_);
    out_.write("}\n");
  }

  void write_field(Field field, const auto& scalar) {
    out_.indent(depth_);
    out_.write(field.name());
    out_.write(": ");
    write_scalar(field, scalar);
    out_.put('\n');
  }

  void write_scalar(Field field, std::integral auto number) {
    const auto position = static_cast<std::size_t>(number);
    if (position < field.enum_names().size()) return out_.write(field.enum_names()[position]);
    const fmt::format_int digits(number);
    out_.write({digits.data(), digits.size()});
  }

  void write_scalar(Field /*field*/, std::floating_point auto number) {
    out_.write(printing::real_text(number));
  }

  void write_scalar(Field field, std::string_view text) {
    const auto beyond_ascii = [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; };
    const bool legible = field.type() == FieldType::string &&
                         std::ranges::any_of(text, beyond_ascii) && escape(text) == text;
    out_.put('"');
    for (const char byte : text) {
      if (out_.failed()) return;
      if (legible && beyond_ascii(byte)) {
        out_.put(byte);
      } else {
        write_escaped(byte);
      }
    }
    out_.put('"');
  }

  void write_escaped(char character) {
    switch (character) {
      case '\n': return out_.write("\\n");
      case '\r': return out_.write("\\r");
      case '\t': return out_.write("\\t");
      case '"': return out_.write("\\\"");
      case '\'': return out_.write("\\'");
      case '\\': return out_.write("\\\\");
      default: break;
    }
    const auto byte = static_cast<unsigned char>(character);
    if (byte >= 0x20 && byte < 0x7F) return out_.put(character);
    out_.put('\\');
    for (const unsigned shift : {6U, 3U, 0U}) {
      out_.put(static_cast<char>('0' + (byte >> shift & 7U)));
    }
  }

  const DumpOptions& options_;
  printing::Output& out_;
  std::size_t depth_ = 0;
};

}  // namespace

void write_text_form(const MessageView& root, const DumpOptions& options, printing::Output& out) {
  TextDump(options, out).write_fields(root);
}

}  // namespace onnxmap::dumping
