#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/try.hpp"
#include "print/json.hpp"
#include "print/wording.hpp"
#include "report/table.hpp"
#include "report/tensor_order.hpp"
#include "report/tensor_row.hpp"
#include "schema/element_types.hpp"
#include "statistics/extremes.hpp"

namespace onnxmap::report {

using namespace printing;

namespace {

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

Result<void> print_tensor_rows(std::span<TensorRow> rows, const TensorOptions& options,
                               Output& out) {
  sort_rows(rows, options.sort_key);
  (options.format == Format::text ? print_tensor_table : print_tensor_array)(rows, options, out);
  ONNXMAP_TRY(out.finish());
  for (const TensorRow& row : rows) {
    if (row.unreadable) options.on_unreadable(*row.unreadable);
  }
  return {};
}

}  // namespace onnxmap::report
