#include <string_view>

#include "check/rules.hpp"
#include "onnxmap/escape.hpp"
#include "views/walk.hpp"

namespace onnxmap::checking {

namespace {

void check_string(Context& context, std::string_view text, const Site& site) {
  if (is_utf8(text)) return;
  context.report.error(FindingCode::invalid_text, site, concat(quote(text), " is not UTF-8"));
}

void check_strings_of(Context& context, const MessageView& message) {
  for (const Field field : fields_of(message.message_type())) {
    if (field.type() != FieldType::string || !message.has(field)) continue;
    if (!field.is_repeated()) {
      check_string(context, message.get<std::string_view>(field), {message, field.name()});
      continue;
    }
    std::size_t index = 0;
    for (const std::string_view each : message.list<std::string_view>(field)) {
      check_string(context, each, {message, field.name(), index++});
    }
  }
}

}  // namespace

void check_text(Context& context, const View& root) {
  constexpr auto every_type = ~schema::MessageTypes{0};
  for (detail::Walk walk(root, every_type); walk.next();) check_strings_of(context, walk.message());
}

}  // namespace onnxmap::checking
