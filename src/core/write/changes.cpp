#include "write/changes.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/try.hpp"
#include "io/location.hpp"
#include "onnxmap/reflection.hpp"
#include "platform/path.hpp"
#include "tensor/shape.hpp"
#include "views/access.hpp"
#include "views/outside_tensors.hpp"
#include "views/subgraphs.hpp"
#include "views/weight_names.hpp"
#include "write/locations.hpp"
#include "write/output.hpp"
#include "write/storage.hpp"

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

void find_engine_files(const GraphView& graph, std::set<std::string_view>& locations) {
  for (const NodeView node : graph.node()) {
    if (const auto location = detail::engine_file_of(node)) locations.insert(*location);
    detail::for_each_subgraph(node,
                              [&](const GraphView& inner) { find_engine_files(inner, locations); });
  }
}

/// By the names that `extract` gives them.
std::map<std::string, View> weights_by_name(const detail::WeightNames& names) {
  std::map<std::string, View> weights;
  for (const View& tensor : names.hidden) weights.emplace(tensor.field_path(), tensor);
  for (const auto& [name, tensor] : names.named) {
    weights.insert_or_assign(name.empty() ? tensor.field_path() : std::string(name), tensor);
  }
  return weights;
}

Result<void> require_alike(std::string_view name, const TensorView& ours,
                           const TensorView& theirs) {
  const bool same_type = ours.data_type() == theirs.data_type();
  if (same_type && std::ranges::equal(ours.dims(), theirs.dims())) {
    ONNXMAP_TRY_SET(const std::uint64_t size, theirs.byte_size());
    if (ours.byte_size().value_or(0) == size) return {};
    return detail::tensor_error(ours, ErrorCode::unsupported, "a segment cannot be replaced");
  }
  return Error(same_type ? ErrorCode::size_mismatch : ErrorCode::type_mismatch,
               concat(quote(name), " is ", detail::type_and_shape(theirs), " here, but ",
                      detail::type_and_shape(ours), " in the model"),
               {detail::Access::extent(theirs).source->origin().given_path});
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

Result<void> swap_weights(const Model& model, Supplies& supplies, const RepackOptions& options) {
  if (!options.weights) return {};
  ONNXMAP_TRY(require_sound(*options.weights));
  const detail::WeightNames names = detail::name_weights(model.graph());
  const std::map<std::string, View> ours = weights_by_name(names);
  const std::map<std::string, View> theirs =
      weights_by_name(detail::name_weights(options.weights->graph()));

  std::vector<std::string_view> unmatched;
  for (const auto& [name, tensor] : theirs) {
    const auto found = ours.find(name);
    if (found == ours.end()) {
      unmatched.emplace_back(name);
      continue;
    }
    ONNXMAP_TRY(require_alike(name, as_tensor(found->second), as_tensor(tensor)));
    supplies.insert_or_assign(found->second, tensor);
  }
  if (unmatched.size() == theirs.size()) {
    return Error(
        ErrorCode::unknown_name,
        concat("the model has no weight with any of these names: ", detail::quote_some(unmatched)),
        {detail::Access::source(*options.weights).origin().given_path});
  }
  for (const std::string_view name : unmatched) {
    warn(options, concat(quote(name), " matches no weight of the model, and was not used"));
  }
  for (const View& hidden : names.hidden) {
    const std::string_view name = as_tensor(hidden).name();
    if (!theirs.contains(std::string(name)) || theirs.contains(hidden.field_path())) continue;
    warn(options, concat("a second weight named ", quote(name),
                         " was not replaced; to replace it, name it ", hidden.field_path()));
  }
  return {};
}

void warn_of_engine_files(const Model& model, const std::filesystem::path& output,
                          const RepackOptions& options) {
  if (!options.on_warning || !model.find_opset("com.microsoft")) return;
  std::set<std::string_view> locations;
  find_engine_files(model.graph(), locations);
  const detail::Source& source = detail::Access::source(model);
  const std::filesystem::path folder = source.origin().data_folder(source.options().external);
  for (const std::string_view location : locations) {
    const std::filesystem::path path =
        platform::path_from(io::path_below_folder(location).value_or(""));
    if (!folder.empty() && is_same_file(folder / path, output.parent_path() / path)) continue;
    warn(options, concat("the model loads a compiled engine from ", quote(location),
                         ", which is not copied; put that file beside the output"));
  }
}

void warn(const RepackOptions& options, std::string_view warning) {
  if (options.on_warning) options.on_warning(warning);
}

}  // namespace onnxmap::write
