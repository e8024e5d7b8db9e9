#include <string_view>

#include "check/rules.hpp"
#include "onnxmap/escape.hpp"
#include "onnxmap/reflection.hpp"

namespace onnxmap::checking {

namespace {

void check_string(Context& context, std::string_view text, const Site& site) {
  if (is_utf8(text)) return;
  context.report.error(FindingCode::invalid_text, site, concat(quote(text), " is not UTF-8"));
}

void check_strings_below(Context& context, const MessageView& message) {
  for (const Field field : fields_of(message.message_type())) {
    const bool nests = field.type() == FieldType::message;
    if ((!nests && field.type() != FieldType::string) || !message.has(field)) continue;
    if (nests && field.is_repeated()) {
      for (const MessageView each : message.list<MessageView>(field)) {
        check_strings_below(context, each);
      }
    } else if (nests) {
      check_strings_below(context, message.get<MessageView>(field));
    } else if (field.is_repeated()) {
      std::size_t index = 0;
      for (const std::string_view each : message.list<std::string_view>(field)) {
        check_string(context, each, {message, field.name(), index++});
      }
    } else {
      check_string(context, message.get<std::string_view>(field), {message, field.name()});
    }
  }
}

}  // namespace

void check_text(Context& context, const View& root) { check_strings_below(context, root); }

}  // namespace onnxmap::checking
