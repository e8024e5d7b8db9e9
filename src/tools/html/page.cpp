#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <embedded/page.css.hpp>
#include <embedded/page.html.hpp>
#include <embedded/page.js.hpp>
#include <embedded/summary.css.hpp>
#include <embedded/table.js.hpp>
#include <embedded/treemap.js.hpp>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "base/try.hpp"
#include "html/modules.hpp"
#include "html/summary_html.hpp"
#include "onnxmap/html.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/statistics.hpp"
#include "open/input.hpp"
#include "parameters/finding.hpp"
#include "platform/guarded_mapping.hpp"
#include "platform/path.hpp"
#include "print/json.hpp"
#include "print/wording.hpp"
#include "safetensors/either_format.hpp"
#include "statistics/measure.hpp"
#include "tensor/shape.hpp"
#include "write/locations.hpp"
#include "write/output.hpp"
#include "write/publication.hpp"

namespace onnxmap {

namespace {

using html::Modules;

using PageJson = printing::Json<printing::CompactWriter>;

constexpr std::size_t longest_name = 400;

/// A letter for each bin, from `a` for an empty one to `z` for the fullest.
std::string bar_heights(const Histogram& histogram) {
  if (histogram.counts.empty()) return {};
  const auto fullest = static_cast<double>(std::ranges::max(histogram.counts));
  std::string letters;
  for (const std::uint64_t count : histogram.counts) {
    const double height = std::ceil(static_cast<double>(count) / fullest * ('z' - 'a'));
    letters += static_cast<char>('a' + static_cast<int>(height));
  }
  return letters;
}

/// An integer that a script's number would round goes as text.
void write_extreme(PageJson& json, std::optional<double> nearest,
                   const std::optional<Integer>& integer) {
  if (!integer || std::abs(nearest.value_or(0)) < 0x1p53) return json.value(nearest);
  json.value(std::visit([](auto number) { return std::to_string(number); }, *integer));
}

void write_statistics(PageJson& json, const Result<Statistics>& found) {
  if (!found) return json.value(found.error().reason());
  json.StartArray();
  write_extreme(json, found->min, found->integer_min);
  write_extreme(json, found->max, found->integer_max);
  json.value(found->mean);
  json.value(found->std);
  for (const std::uint64_t count : {found->zeros, found->nan, found->inf}) json.value(count);
  json.value(bar_heights(found->histogram));
  json.EndArray();
}

/// A tile of the treemap, and a row of the table.
struct Tile {
  Parameter parameter;
  /// Of all that is stored for it.
  std::optional<std::uint64_t> bytes;
};

/// One for each tensor, under its parameter's name. Scales and zero points go with their values.
std::vector<Tile> tiles_of(const Model& model) {
  const std::vector<Parameter> parameters = detail::find_parameters(model.view()).all;
  std::unordered_map<View, const Parameter*> owners;
  for (const Parameter& parameter : parameters) {
    detail::for_each_copy(parameter, [&](const Parameter& copy) {
      if (copy.is_quantized()) {
        for (const View& tensor : copy.tensors) owners.emplace(tensor, &copy);
      }
      if (copy.is_quantized() || copy.tensors.size() == 1) owners[copy.tensors.front()] = &copy;
    });
  }
  std::vector<Tile> tiles;
  std::unordered_map<const Parameter*, std::size_t> positions;
  for (const FoundTensor& found : model.all_tensors()) {
    const TensorView& tensor = found.tensor;
    const Result<std::uint64_t> size = tensor.byte_size();
    const auto owner = owners.find(tensor);
    if (owner == owners.end() || tensor.has_segment() ||
        owner->second->name == tensor.field_path()) {
      const List<std::int64_t> dims = tensor.dims();
      tiles.push_back({{.name = std::string(found.name),
                        .dims = {dims.begin(), dims.end()},
                        .data_type = tensor.data_type(),
                        .tensors = {tensor}},
                       size ? std::optional(*size) : std::nullopt});
      continue;
    }
    const auto [position, is_new] = positions.try_emplace(owner->second, tiles.size());
    if (is_new) tiles.push_back({*owner->second, 0});
    std::optional<std::uint64_t>& bytes = tiles[position->second].bytes;
    bytes = bytes && size ? std::optional(*bytes + *size) : std::nullopt;
  }
  return tiles;
}

void write_facts(PageJson& json, const Tile& tile, Modules& modules) {
  const Parameter& parameter = tile.parameter;
  const TensorView tensor = parameter.tensors.front().as<TensorView>().value_or(TensorView());
  const std::string& name = parameter.name;
  json.value(printing::clipped(name.empty() ? tensor.field_path() : name, longest_name));
  json.value(std::uint64_t{modules.module_of(name)});
  json.value(printing::data_type_text(tensor.data_type()));
  json.value(printing::clipped(printing::shape_text(parameter.dims)));
  const Result<std::uint64_t> count = tensor.element_count();
  json.value(parameter.is_quantized() ? detail::product_of(parameter.dims)
                                      : (count ? std::optional(*count) : std::nullopt));
  json.value(tile.bytes);
}

void write_modules(PageJson& json, const Modules& modules) {
  json.StartArray();
  for (const Modules::Module& each : modules.all()) {
    json.StartArray();
    json.value(std::uint64_t{each.parent});
    json.value(printing::clipped(each.name));
    json.EndArray();
  }
  json.EndArray();
}

std::string without_tags(std::string_view json) {
  std::string safe;
  safe.reserve(json.size());
  for (const char character : json) {
    safe += character == '<' ? "\\u003c" : std::string_view(&character, 1);
  }
  return safe;
}

/// The modules and tensors as JSON, in the form that page.js describes. It holds no `<`, so it can
/// stand inside a script element.
Result<std::string> page_data(const Model& model, const HtmlOptions& options) {
  const std::vector<Tile> tiles = tiles_of(model);
  std::vector<Result<Statistics>> measured;
  if (options.statistics) {
    std::vector<Parameter> parameters;
    std::vector<View> tensors;
    tensors.reserve(tiles.size());
    for (const Tile& tile : tiles) {
      tensors.push_back(parameters.emplace_back(tile.parameter).tensors.front());
    }
    measured = statistics(parameters, {.histogram = true, .progress = options.progress});
    ONNXMAP_TRY(measuring::require_reads_succeeded(tensors, measured));
  }

  std::ostringstream text;
  printing::Output out(text);
  PageJson json(out);
  Modules modules(model.view());
  json.StartObject();
  json.member("hasStatistics", options.statistics);
  json.key("tensors");
  json.StartArray();
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    json.StartArray();
    write_facts(json, tiles[i], modules);
    if (options.statistics && has_statistics(tiles[i].parameter.data_type)) {
      write_statistics(json, measured[i]);
      if (!measured[i] && options.on_skip) options.on_skip(measured[i].error());
    }
    json.EndArray();
  }
  json.EndArray();
  json.key("modules");
  write_modules(json, modules);
  json.EndObject();
  ONNXMAP_TRY(out.finish());
  return without_tags(text.str());
}

}  // namespace

Result<void> save_html(const Model& model, const std::filesystem::path& output,
                       const HtmlOptions& options) {
  const platform::CheckedRead reading;
  if (write::is_same_file(output, detail::input_of(model).origin().path())) {
    return Error(ErrorCode::unsupported,
                 "this is the model, so it cannot be overwritten; choose another name",
                 {platform::path_text(output)});
  }
  // A shell makes this mistake for `--html *.onnx`.
  if (safetensors::open_either_format(output, {.verify = Verify::lazy})) {
    return Error(ErrorCode::unsupported, "this file holds a model or weights; choose another name",
                 {platform::path_text(output)});
  }
  ONNXMAP_TRY(write::require_sound(model));
  ONNXMAP_TRY_SET(const std::string data, page_data(model, options));
  const overview::Summary summary = overview::summarize(model);
  write::Plan plan;
  plan.add_text(fmt::format(
      fmt::runtime(embedded::page_html), fmt::arg("title", html::html_text(summary.file)),
      fmt::arg("summary_css", embedded::summary_css), fmt::arg("page_css", embedded::page_css),
      fmt::arg("heading", html::summary_heading(summary)),
      fmt::arg("cards", html::summary_cards(summary)), fmt::arg("data", data),
      fmt::arg("treemap_js", embedded::treemap_js), fmt::arg("table_js", embedded::table_js),
      fmt::arg("page_js", embedded::page_js)));
  return write::publish({.main = {output, &plan}, .on_warning = options.on_warning}, model);
}

}  // namespace onnxmap
