#include <algorithm>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>

#include "dump/forms.hpp"
#include "onnxmap/escape.hpp"
#include "onnxmap/tensor.hpp"
#include "print/wording.hpp"
#include "write/text_printer.hpp"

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
    if (has_too_large_a_value(message, options_)) printer_.line("# value omitted");
    for (const UnknownField& unknown : message.unknown_fields()) {
      printer_.line("# unknown field ", std::to_string(unknown.number), " omitted");
    }
  }

  ONNXMAP_NOINLINE void note_omitted_data(const View& message) {
    const std::optional<TensorView> tensor = message.as<TensorView>();
    if (!tensor || tensor->storage() == Storage::external) return;
    if (tensor->element_count().value_or(1) != 0) printer_.line("# data omitted");
  }

  template <class T>
  void write_field(Field field, const List<T>& values) {
    for (const T& value : values) {
      if (out_.failed()) return;
      write_field(field, value);
    }
  }

  void write_field(Field field, const MessageView& message) {
    printer_.open(field.name());
    write_fields(message);
    printer_.close();
  }

  void write_field(Field field, std::integral auto number) {
    printer_.integer(field.name(), number, field.enum_names());
  }

  void write_field(Field field, std::floating_point auto number) {
    printer_.value(field.name(), printing::real_text(number));
  }

  void write_field(Field field, std::string_view text) {
    const auto beyond_ascii = [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; };
    const bool legible = field.type() == FieldType::string &&
                         std::ranges::any_of(text, beyond_ascii) && escape(text) == text;
    printer_.text(field.name(), text, legible);
  }

  const DumpOptions& options_;
  printing::Output& out_;
  write::TextPrinter<printing::Output> printer_{out_};
};

}  // namespace

void write_text_form(const MessageView& root, const DumpOptions& options, printing::Output& out) {
  TextDump(options, out).write_fields(root);
}

}  // namespace onnxmap::dumping
