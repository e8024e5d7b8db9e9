#include "write/changes.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "views/walk.hpp"

namespace onnxmap::write {

using detail::concat;
using detail::quote;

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
        edits.add_plain(entry, "value", wanted.mapped());
      }
    }
    if (!found) edits.add_plain(model.view(), "metadata_props", wanted.key(), wanted.mapped());
  }
}

Result<void> set_dims(const Model& model, Edits& edits, const RepackOptions& options) {
  if (options.dims.empty()) return {};
  const std::map<std::string_view, std::int64_t> sizes(options.dims.begin(), options.dims.end());
  std::set<std::string_view> symbols;
  const auto dimensions = detail::set_of(MessageType::dimension, MessageType::simple_sharded_dim);
  for (detail::Walk walk(model.view(), dimensions); walk.next();) {
    const MessageView& dimension = walk.message();
    const std::optional<Field> field = find_field(dimension.message_type(), "dim_param");
    if (!field || !dimension.has(*field)) continue;
    const auto symbol = dimension.get<std::string_view>(*field);
    symbols.insert(symbol);
    const auto size = sizes.find(symbol);
    if (size != sizes.end()) edits.add_plain(dimension, "dim_value", size->second);
  }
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
