#include "write/changes.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/decimal.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "views/walk.hpp"

namespace onnxmap::write {

using detail::concat;
using detail::quote;

namespace {

TensorShapeView shape_of(const TypeView& type) {
  return type.has_tensor_type() ? type.tensor_type().shape() : type.sparse_tensor_type().shape();
}

/// For a key such as `x[0]` or `x[-1]`. False if it names no axis of a value in the main graph.
Result<bool> set_axis(const GraphView& graph, std::string_view key, std::int64_t size,
                      Edits& edits) {
  const std::size_t bracket = key.rfind('[');
  if (bracket == std::string_view::npos || !key.ends_with(']')) return false;
  const std::string_view name = key.substr(0, bracket);
  const std::string_view index = key.substr(bracket + 1, key.size() - bracket - 2);
  const bool from_the_end = index.starts_with('-');
  const std::optional<std::uint64_t> number = detail::decimal(index.substr(from_the_end ? 1 : 0));
  if (!number) return false;

  bool found = false;
  for (const List<ValueInfoView>& infos : {graph.input(), graph.value_info(), graph.output()}) {
    for (const ValueInfoView info : infos) {
      if (info.name() != name) continue;
      const TensorShapeView shape = shape_of(info.type());
      const std::uint64_t place = from_the_end ? shape.dim_size() - *number : *number;
      if (place >= shape.dim_size()) continue;
      const auto axis = static_cast<std::size_t>(place);
      const DimensionView dimension = shape.dim(axis);
      const TensorView weight = graph.find_initializer(name).value_or(TensorView());
      const std::int64_t stated = dimension.has_dim_value() ? dimension.dim_value() : -1;
      const std::int64_t before = axis < weight.dims_size() ? weight.dims(axis) : stated;
      if (before >= 0 && before != size) {
        return Error(ErrorCode::type_mismatch,
                     concat(quote(key), " is fixed at ", before,
                            " already, and other shapes and weights may depend on that"));
      }
      edits.add_plain(dimension, "dim_value", size);
      found = true;
    }
  }
  return found;
}

/// Some exporters write -1 for a size that is not known. Shape inference takes it for a size, and
/// objects as soon as it can work out another.
void forget_negative_sizes(const Model& model, Edits& edits) {
  detail::for_each_within<DimensionView>(model.view(), [&](const DimensionView& dimension) {
    if (dimension.dim_value() < 0) edits.clear(dimension, "dim_value");
  });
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
        edits.add_plain(entry, "value", wanted.mapped());
      }
    }
    if (!found) edits.add_plain(model.view(), "metadata_props", wanted.key(), wanted.mapped());
  }
}

Result<void> set_dims(const Model& model, Edits& edits, const RepackOptions& options) {
  if (options.dims.empty()) return {};
  const std::map<std::string_view, std::int64_t> sizes(options.dims.begin(), options.dims.end());
  forget_negative_sizes(model, edits);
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
    ONNXMAP_TRY_SET(const bool is_an_axis, set_axis(model.graph(), symbol, size, edits));
    if (is_an_axis) continue;
    return Error(ErrorCode::unknown_name,
                 concat("no dimension is named ", quote(symbol),
                        symbols.empty() ? "" : "; the model's are: " + detail::quote_some(symbols),
                        "; any other goes by its input and axis, as in 'x[0]'"));
  }
  return {};
}

void warn(const RepackOptions& options, std::string_view warning) {
  if (options.on_warning) options.on_warning(warning);
}

}  // namespace onnxmap::write
