#include "write/changes.hpp"

#include <map>
#include <set>
#include <string>
#include <utility>

#include "base/text.hpp"
#include "onnxmap/reflection.hpp"

namespace onnxmap::write {

namespace {

using detail::concat;
using detail::quote;

/// Calls `visit(message, name)` for each symbolic dimension at or below a message.
template <class Visit>
void for_each_symbol(const MessageView& message, const Visit& visit) {
  for (const Field field : fields_of(message.message_type())) {
    if (field.name() == "dim_param" && message.has(field)) {
      visit(message, message.get<std::string_view>(field));
    }
    const MessageType inner = field.message_type().value_or(MessageType::tensor);
    if (inner == MessageType::tensor || inner == MessageType::string_string_entry) continue;
    if (field.is_repeated()) {
      for (const MessageView each : message.list<MessageView>(field)) for_each_symbol(each, visit);
    } else if (message.has(field)) {
      for_each_symbol(message.get<MessageView>(field), visit);
    }
  }
}

}  // namespace

void set_metadata(const Model& model, Edits& edits, const RepackOptions& options) {
  std::map<std::string_view, std::string_view> latest;
  for (const auto& [key, value] : options.metadata) latest[key] = value;
  for (const auto& given : options.metadata) {
    const auto wanted = latest.extract(given.first);
    if (wanted.empty()) continue;
    bool found = false;
    for (const StringStringEntryView entry : model.metadata_props()) {
      if (entry.key() != wanted.key()) continue;
      if (std::exchange(found, true)) {
        edits.drop(entry);
      } else if (entry.value() != wanted.mapped()) {
        edits.set_text(entry, "value", wanted.mapped());
      }
    }
    if (!found) edits.add_entry(model.view(), "metadata_props", wanted.key(), wanted.mapped());
  }
}

Result<void> set_dims(const Model& model, Edits& edits, const RepackOptions& options) {
  if (options.dims.empty()) return {};
  const std::map<std::string_view, std::int64_t> sizes(options.dims.begin(), options.dims.end());
  std::set<std::string_view> symbols;
  for_each_symbol(model.view(), [&](const View& dimension, std::string_view symbol) {
    symbols.insert(symbol);
    const auto size = sizes.find(symbol);
    if (size != sizes.end()) edits.add_number(dimension, "dim_value", size->second);
  });
  for (const auto& [symbol, size] : sizes) {
    if (symbols.contains(symbol)) continue;
    return Error(ErrorCode::unknown_name,
                 concat("no dimension is named ", quote(symbol),
                        "; the model's are: ", detail::quote_some(symbols)));
  }
  return {};
}

void warn(const RepackOptions& options, std::string_view warning) {
  if (options.on_warning) options.on_warning(warning);
}

}  // namespace onnxmap::write
