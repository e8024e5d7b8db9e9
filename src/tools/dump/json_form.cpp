#include <openssl/evp.h>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "dump/forms.hpp"
#include "print/json.hpp"
#include "write/json_name.hpp"

namespace onnxmap::dumping {

namespace {

/// Writes protobuf's JSON mapping.
class JsonDump {
 public:
  JsonDump(const DumpOptions& options, printing::Output& out)
      : options_(options), out_(out), json_(out) {}

  void write_message(const MessageView& message) {
    json_.StartObject();
    const bool is_at_hand = bring_in_payload(message, options_, out_);
    for (const Field field : fields_of(message.message_type())) {
      if (!is_at_hand || !is_shown(message, field, options_)) continue;
      json_.key(write::json_name_of(field.name()));
      message.visit(field, [&](const auto& content) { write(field, content); });
    }
    json_.EndObject();
    if (options_.data) release_payload(message);
  }

 private:
  template <class T>
  void write(Field field, const List<T>& values) {
    json_.StartArray();
    if (field.type() != FieldType::message) {
      json_.SetFormatOptions(rapidjson::kFormatSingleLineArray);
    }
    for (const T& value : values) {
      if (out_.failed()) break;
      write(field, value);
    }
    json_.EndArray();
    json_.SetFormatOptions(rapidjson::kFormatDefault);
  }

  void write(Field /*field*/, const MessageView& message) { write_message(message); }
  void write(Field /*field*/, std::floating_point auto number) { json_.value(number); }

  void write(Field field, std::int32_t number) {
    const auto position = static_cast<std::size_t>(number);
    if (position < field.enum_names().size()) return json_.value(field.enum_names()[position]);
    json_.value(number);
  }

  /// A 64-bit integer is a string, since many readers keep numbers as doubles.
  void write(Field /*field*/, std::integral auto number) {
    const fmt::format_int digits(number);
    json_.value(std::string_view(digits.data(), digits.size()));
  }

  void write(Field field, std::string_view text) {
    field.type() == FieldType::bytes ? write_base64(text) : json_.value(text);
  }

  /// The writer opens the string, and the rest goes past it in pieces, whatever its size.
  void write_base64(std::string_view bytes) {
    constexpr std::size_t groups = 1024;
    std::array<char, 4 * groups + 1> encoded;
    json_.RawValue("\"", 1, rapidjson::kStringType);
    while (!bytes.empty() && !out_.failed()) {
      const std::string_view piece = bytes.substr(0, 3 * groups);
      const int size = EVP_EncodeBlock(reinterpret_cast<unsigned char*>(encoded.data()),
                                       reinterpret_cast<const unsigned char*>(piece.data()),
                                       static_cast<int>(piece.size()));
      out_.write({encoded.data(), static_cast<std::size_t>(size)});
      bytes.remove_prefix(piece.size());
    }
    out_.put('"');
  }

  const DumpOptions& options_;
  printing::Output& out_;
  printing::Json<printing::IndentedWriter> json_;
};

}  // namespace

void write_json_form(const MessageView& root, const DumpOptions& options, printing::Output& out) {
  JsonDump(options, out).write_message(root);
  out.put('\n');
}

}  // namespace onnxmap::dumping
