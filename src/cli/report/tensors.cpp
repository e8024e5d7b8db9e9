#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/try.hpp"
#include "digest/hasher.hpp"
#include "onnxmap/all_tensors.hpp"
#include "onnxmap/weight_stream.hpp"
#include "open/input.hpp"
#include "parameters/finding.hpp"
#include "parameters/reading.hpp"
#include "platform/path.hpp"
#include "print/json.hpp"
#include "print/wording.hpp"
#include "report/reports.hpp"
#include "report/table.hpp"
#include "report/tensor_row.hpp"
#include "schema/element_types.hpp"
#include "statistics/extremes.hpp"
#include "statistics/measure.hpp"
#include "tensor/place.hpp"
#include "views/plain_values.hpp"

namespace onnxmap::report {

using namespace printing;

namespace {

std::optional<Placement> placement_of(const TensorView& tensor, std::string_view model_file) {
  if (tensor.storage() == Storage::external) {
    const Result<ExternalData> data = tensor.external();
    if (!data) return std::nullopt;
    return Placement{std::string(data->location), data->offset};
  }
  const Result<detail::Place> place = detail::place_of(tensor);
  if (!place || place->needs_decoding || place->layout.size == 0) return std::nullopt;
  return Placement{std::string(model_file), place->offset};
}

/// Opens no data file.
TensorRow describe_tensor(const TensorView& tensor, std::string_view name,
                          std::string_view model_file) {
  const Result<std::uint64_t> bytes = tensor.byte_size();
  const List<std::int64_t> dims = tensor.dims();
  return {.name = std::string(name),
          .path = tensor.field_path(),
          .message_offset = tensor.offset(),
          .type = tensor.data_type(),
          .shape = {dims.begin(), dims.end()},
          .bytes = bytes ? std::optional(*bytes) : std::nullopt,
          .storage = tensor.storage(),
          .placement = placement_of(tensor, model_file)};
}

void add_statistics(TensorRow& row, Result<Statistics> found) {
  if (!has_statistics(row.type)) return;
  if (found) {
    row.statistics = *std::move(found);
  } else {
    row.unreadable = found.error();
  }
}

/// `rows` and `tensors` run in step.
Result<void> add_hashes(std::span<TensorRow> rows, std::span<const View> tensors,
                        const TensorOptions& options) {
  std::vector<TensorRow*> unhashed;
  std::vector<View> to_read;
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    const PayloadHashes* known = options.streamed_hashes;
    if (const auto* digest = known != nullptr ? known->find(tensors[i]) : nullptr) {
      ONNXMAP_TRY(*digest);
      rows[i].sha256 = **digest;
      continue;
    }
    unhashed.push_back(&rows[i]);
    to_read.push_back(tensors[i]);
    total += rows[i].bytes.value_or(0);
  }
  std::uint64_t done = 0;
  detail::Hasher hasher;
  for (const Result<WeightChunk>& chunk : WeightStream(to_read)) {
    if (!chunk) return chunk.error();
    hasher.update(chunk->bytes);
    done += chunk->bytes.size();
    if (options.progress) options.progress(done, total);
    if (!chunk->last) continue;
    ONNXMAP_TRY_SET(unhashed[chunk->position]->sha256, hasher.finish());
  }
  return {};
}

/// The same, with any hashes made in the one pass.
Result<void> add_all_statistics(std::span<TensorRow> rows, std::span<const View> tensors,
                                const TensorOptions& options) {
  detail::Hasher hasher;
  Result<void> hashed;
  const auto hash = [&](const WeightChunk& chunk) {
    if (chunk.offset == 0) hasher = detail::Hasher();
    hasher.update(chunk.bytes);
    if (!chunk.last) return;
    const Result<std::string> digest = hasher.finish();
    if (digest) rows[chunk.position].sha256 = *digest;
    if (!digest) hashed = digest.error();
  };
  std::vector<Result<Statistics>> found =
      measuring::measure(tensors, {.progress = options.progress},
                         options.hash ? std::function<void(const WeightChunk&)>(hash) : nullptr);
  ONNXMAP_TRY(measuring::require_reads_succeeded(tensors, found));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool lacks_hash = options.hash && !found[i] && rows[i].type != DataType::string;
    if (lacks_hash) rows[i].unreadable = found[i].error();
    add_statistics(rows[i], std::move(found[i]));
  }
  return hashed;
}

/// Of its values, scales and zero points, in every copy.
std::vector<View> stored_for(const Parameter& parameter) {
  std::vector<View> all;
  detail::for_each_copy(parameter, [&](const Parameter& copy) {
    all.insert(all.end(), copy.tensors.begin(), copy.tensors.end());
  });
  return all;
}

TensorRow describe_parameter(const Parameter& parameter) {
  std::optional<std::uint64_t> bytes = 0;
  for (const View& holder : stored_for(parameter)) {
    const auto sparse = holder.as<SparseTensorView>();
    const Result<TensorView> tensor = sparse ? sparse->values() : detail::tensor_of(holder);
    const Result<std::uint64_t> size = tensor ? tensor->byte_size() : tensor.error();
    bytes = bytes && size ? std::optional(*bytes + *size) : std::nullopt;
  }
  return {.name = parameter.name,
          .path = parameter.tensors.front().field_path(),
          .message_offset = parameter.tensors.front().offset(),
          .type = parameter.data_type,
          .shape = parameter.dims,
          .bytes = bytes,
          .parameter = &parameter};
}

Result<std::string> hash_of(const Parameter& parameter) {
  detail::Hasher hasher;
  if (bit_width(parameter.data_type) < 8) {
    ONNXMAP_TRY_SET(const std::uint64_t size, parameter.byte_size());
    std::vector<std::byte> packed(static_cast<std::size_t>(size));
    ONNXMAP_TRY(parameter.read(packed));
    hasher.update(packed);
    return hasher.finish();
  }
  ONNXMAP_TRY(detail::for_each_piece(parameter, parameter.data_type, [&](Bytes piece) {
    hasher.update(piece);
    return Result<void>();
  }));
  return hasher.finish();
}

Result<std::vector<TensorRow>> parameter_rows(std::span<const Parameter> parameters,
                                              const TensorOptions& options) {
  std::vector<Result<Statistics>> found;
  if (options.statistics) found = statistics(parameters, {.progress = options.progress});
  std::vector<TensorRow> rows;
  for (const Parameter& parameter : parameters) {
    TensorRow& row = rows.emplace_back(describe_parameter(parameter));
    if (options.statistics) add_statistics(row, std::move(found[rows.size() - 1]));
    if (row.unreadable && detail::is_failed_read(parameter.tensors.front(), *row.unreadable)) {
      return *row.unreadable;
    }
    if (!options.hash || row.unreadable || row.type == DataType::string) continue;
    ONNXMAP_TRY_SET(row.sha256, hash_of(parameter));
  }
  return rows;
}

Result<std::vector<TensorRow>> tensor_rows(const View& root, std::string_view file,
                                           const TensorOptions& options) {
  extraction::TensorFilter filter = options.filter;
  filter.take_by_parameter(root);
  std::vector<TensorRow> rows;
  std::vector<View> to_read;
  for (const FoundTensor& found : AllTensors(root)) {
    if (!filter.takes(found.name, found.tensor)) continue;
    rows.push_back(describe_tensor(found.tensor, found.name, file));
    if (options.hash || options.statistics) to_read.push_back(found.tensor);
  }
  ONNXMAP_TRY((options.statistics ? add_all_statistics : add_hashes)(rows, to_read, options));
  return rows;
}

/// A Constant's tensor has no name of its own.
std::string stored_name(const View& holder) {
  const std::string_view name = holder.as<TensorView>().value_or(TensorView()).name();
  return name.empty() ? holder.field_path() : std::string(name);
}

void write_parameter_members(Json<CompactWriter>& json, const Parameter& parameter) {
  std::vector<std::string> stored;
  for (const View& holder : stored_for(parameter)) stored.push_back(stored_name(holder));
  json.member("other_names", parameter.other_names);
  json.member("kind", name_of(parameter.kind));
  json.member("folded_from", parameter.folded_from);
  json.member("transposed", !parameter.permutation.empty());
  json.member("quantized", parameter.is_quantized());
  json.member("tensors", stored);
}

/// Such as `val_130, transposed`.
std::string stored_form(const Parameter& parameter) {
  const View& values = parameter.tensors.front();
  std::string text = shown(stored_name(values));
  if (!parameter.permutation.empty()) text += ", transposed";
  if (parameter.is_quantized()) text += ", quantized";
  if (parameter.kind != ParameterKind::learned)
    text += fmt::format(", {}", name_of(parameter.kind));
  for (const Parameter& copy : parameter.copies) text += "; " + stored_form(copy);
  return text;
}

/// Whether a pointer of the element's type may point at that offset of a mapped file.
bool is_aligned(DataType type, std::uint64_t offset) {
  return offset % std::max(1U, bit_width(type) / (schema::is_complex(type) ? 16 : 8)) == 0;
}

std::string_view storage_text(Storage storage) {
  switch (storage) {
    case Storage::raw: return "raw";
    case Storage::typed: return "typed";
    case Storage::external: break;
  }
  return "external";
}

void write_tensor_members(Json<CompactWriter>& json, const TensorRow& row, bool with_hash) {
  json.member("name", row.name);
  json.member("path", row.path);
  json.member("dtype", data_type_text(row.type));
  json.member("shape", row.shape);
  json.member("bytes", row.bytes);
  if (row.parameter != nullptr) {
    write_parameter_members(json, *row.parameter);
    if (with_hash) json.member("sha256", row.sha256);
    return;
  }
  json.member("storage", storage_text(row.storage));
  if (row.placement) {
    json.member("file", row.placement->file);
    json.member("offset", row.placement->offset);
    json.member("aligned", is_aligned(row.type, row.placement->offset));
  } else {
    for (const std::string_view key : {"file", "offset", "aligned"}) {
      json.key(key);
      json.Null();
    }
  }
  if (with_hash) json.member("sha256", row.sha256);
}

void write_statistics_members(Json<CompactWriter>& json, const TensorRow& row) {
  if (row.unreadable) json.member("error", row.unreadable->reason());
  json.key("stats");
  if (!row.statistics) {
    json.Null();
    return;
  }
  const Statistics& found = *row.statistics;
  json.StartObject();
  json.member("min", measuring::min_of(found));
  json.member("max", measuring::max_of(found));
  json.member("mean", found.mean);
  json.member("std", found.std);
  json.member("zeros", found.zeros);
  json.member("nan", found.nan);
  json.member("inf", found.inf);
  json.EndObject();
}

std::string whereabouts(const TensorRow& row) {
  std::string text(storage_text(row.storage));
  if (!row.placement) return text;
  if (row.storage == Storage::external) {
    text = fmt::format("{} @ {}", shown(row.placement->file), row.placement->offset);
  }
  if (!is_aligned(row.type, row.placement->offset)) text += ", misaligned";
  return text;
}

using TensorCells = std::vector<std::string>;

/// An integer is shown whole, unless it may be what a double has made of another.
std::string statistic_text(std::optional<double> value) {
  if (!value) return "-";
  const bool is_whole = std::abs(*value) < 0x1p53 && std::trunc(*value) == *value;
  return is_whole ? fmt::format("{:.0f}", *value) : fmt::format("{:.4g}", *value);
}

std::string extreme_text(std::optional<double> nearest, const std::optional<Integer>& integer) {
  if (!integer) return statistic_text(nearest);
  return std::visit([](auto number) { return fmt::to_string(number); }, *integer);
}

TensorCells statistics_cells(const TensorRow& row) {
  if (!row.statistics) return TensorCells(7, row.unreadable ? "?" : "-");
  const Statistics& found = *row.statistics;
  return {extreme_text(found.min, found.integer_min),
          extreme_text(found.max, found.integer_max),
          statistic_text(found.mean),
          statistic_text(found.std),
          fmt::to_string(found.zeros),
          fmt::to_string(found.nan),
          fmt::to_string(found.inf)};
}

/// Statistics take the place of the storage and the path, so that a line still fits a terminal.
TensorCells cells_of(const TensorRow& row, const TensorOptions& options) {
  const bool goes_by_path = options.statistics && row.name.empty() && !row.path.empty();
  TensorCells cells{goes_by_path ? row.path : shown(row.name), data_type_text(row.type),
                    shape_text(row.shape), row.bytes ? fmt::to_string(*row.bytes) : "-"};
  if (options.statistics) {
    std::ranges::move(statistics_cells(row), std::back_inserter(cells));
  } else if (row.parameter != nullptr) {
    const std::vector<std::string>& others = row.parameter->other_names;
    cells.push_back(stored_form(*row.parameter));
    cells.push_back(others.empty() ? "-" : shown(fmt::format("{}", fmt::join(others, ", "))));
  } else {
    cells.push_back(whereabouts(row));
    cells.push_back(row.path.empty() ? "-" : row.path);
  }
  if (options.hash) cells.push_back(row.sha256.value_or("-"));
  return cells;
}

void print_tensor_table(std::span<const TensorRow> rows, const TensorOptions& options,
                        Output& out) {
  TensorCells titles{"NAME", "TYPE", "SHAPE", "BYTES"};
  if (options.statistics) {
    titles.insert(titles.end(), {"MIN", "MAX", "MEAN", "STD", "ZEROS", "NAN", "INF"});
  } else if (options.parameters) {
    titles.insert(titles.end(), {"STORED AS", "OTHER NAMES"});
  } else {
    titles.insert(titles.end(), {"STORAGE", "PATH"});
  }
  if (options.hash) titles.emplace_back("SHA256");
  Columns columns(options.statistics ? "<<<>>>>>>>><" : "<<<><<<");
  columns.measure(titles);
  for (const TensorRow& row : rows) columns.measure(cells_of(row, options));
  columns.print(out, titles);
  for (const TensorRow& row : rows) columns.print(out, cells_of(row, options));
}

void print_tensor_array(std::span<const TensorRow> rows, const TensorOptions& options,
                        Output& out) {
  JsonRows array(out);
  for (const TensorRow& row : rows) {
    array.add([&](Json<CompactWriter>& json) {
      write_tensor_members(json, row, options.hash);
      if (options.statistics) write_statistics_members(json, row);
    });
  }
  array.close();
}

}  // namespace

Result<void> print_tensors(const Document& document, std::string_view file, std::ostream& out,
                           const TensorOptions& options) {
  std::vector<Parameter> parameters;
  if (options.parameters) parameters = detail::find_parameters(document.view()).all;
  std::erase_if(parameters,
                [&](const Parameter& each) { return !options.filter.takes_parameter(each); });
  ONNXMAP_TRY_SET(std::vector<TensorRow> rows, options.parameters
                                                   ? parameter_rows(parameters, options)
                                                   : tensor_rows(document.view(), file, options));
  if (const std::optional<Error> damage = document.damage()) return *damage;

  sort_rows(rows, options.sort_key);
  std::ranges::stable_partition(rows, [](const TensorRow& row) {
    return row.parameter == nullptr || row.parameter->kind != ParameterKind::constant;
  });
  Output output(out);
  (options.format == Format::text ? print_tensor_table : print_tensor_array)(rows, options, output);
  ONNXMAP_TRY(output.finish());
  for (const TensorRow& row : rows) {
    if (row.unreadable) options.on_unreadable(*row.unreadable);
  }
  if (!rows.empty() || options.filter.takes_all()) return {};
  return Error(ErrorCode::unknown_name, "no tensor was chosen; check the names asked for",
               {platform::path_text(document.path())});
}

}  // namespace onnxmap::report
