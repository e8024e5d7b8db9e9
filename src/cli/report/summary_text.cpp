#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "print/wording.hpp"
#include "report/reports.hpp"
#include "report/table.hpp"

namespace onnxmap::report {

using namespace overview;
using namespace printing;

namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t most_rows = 12;

void print_remainder(Output& out, std::size_t size, std::size_t listed) {
  if (listed < size) out.print("  ... and {} more (--json lists all)\n", grouped(size - listed));
}

/// Never spends a line to say that one line is missing.
std::size_t rows_to_list(std::size_t size, std::size_t most) {
  return size <= most + 1 ? size : most;
}

template <class Item>
void print_some(Output& out, std::string_view alignments, const std::vector<Item>& items,
                const auto& cells_for) {
  TableRows rows(rows_to_list(items.size(), most_rows));
  for (std::size_t index = 0; index < rows.size(); ++index) rows[index] = cells_for(items[index]);
  print_table(out, alignments, rows, 1);
  print_remainder(out, items.size(), rows.size());
}

std::string opsets_text(const Summary& summary) {
  if (summary.opsets.empty()) return "none";
  std::string text;
  const std::size_t listed = rows_to_list(summary.opsets.size(), 6);
  for (std::size_t index = 0; index < listed; ++index) {
    const auto& [domain, version] = summary.opsets[index];
    text += fmt::format("{}{} {}", index == 0 ? "" : ", ", clipped(domain), version);
  }
  if (listed < summary.opsets.size()) {
    text += fmt::format(", and {} more", grouped(summary.opsets.size() - listed));
  }
  return text;
}

void print_header(Output& out, const Summary& summary) {
  TableRows rows{
      {"File", fmt::format("{} ({})", shown(summary.file), size_text(summary.file_bytes))},
      {"IR version", fmt::to_string(summary.ir_version)},
      {"Opsets", opsets_text(summary)}};
  const auto add_if_set = [&](std::string_view label, std::string_view text) {
    if (!text.empty()) rows.push_back({std::string(label), clipped(text, 80)});
  };
  const bool has_both = !summary.producer_name.empty() && !summary.producer_version.empty();
  add_if_set("Producer", summary.producer_name + (has_both ? " " : "") + summary.producer_version);
  add_if_set("Graph", summary.graph_name);
  add_if_set("Domain", summary.domain);
  add_if_set("Version", summary.model_version != 0 ? fmt::to_string(summary.model_version) : "");
  add_if_set("About", summary.doc_string);
  print_table(out, "<<", rows, 0);
}

void print_values(Output& out, const std::vector<ValueSummary>& values) {
  print_some(out, "<<", values, [](const ValueSummary& value) {
    return Cells{clipped(value.name, 60), clipped(value.type, 160)};
  });
}

/// The width of the table that has `entries` down columns of that height.
std::size_t folded_width(const TableRows& entries, std::size_t height) {
  std::size_t total = 0;
  for (std::size_t top = 0; top < entries.size(); top += height) {
    std::size_t widest = 0;
    for (std::size_t index = top; index < std::min(top + height, entries.size()); ++index) {
      widest = std::max(widest, entries[index][1].size());
    }
    total += entries[top][0].size() + widest + 6;
  }
  return total;
}

/// Down as many columns as fit a narrow terminal. A short list stays in one.
void print_operators(Output& out, const Summary& summary) {
  constexpr std::size_t line_width = 80;
  constexpr std::size_t most_columns = 4;
  TableRows entries(rows_to_list(summary.operators.size(), 5 * most_rows));
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const auto& [name, count] = summary.operators[index];
    entries[index] = {grouped(count), clipped(name, 60)};
  }
  std::size_t height = entries.size();
  if (height > most_rows / 2) height = (height + most_columns - 1) / most_columns;
  while (height < entries.size() && folded_width(entries, height) > line_width) ++height;

  TableRows rows(height);
  for (std::size_t index = 0; index < entries.size(); ++index) {
    Cells& row = rows[index % rows.size()];
    row.push_back((row.empty() ? "" : "  ") + entries[index][0]);
    row.push_back(entries[index][1]);
  }
  print_table(out, "><><><><", rows, 1);
  print_remainder(out, summary.operators.size(), entries.size());
}

void print_node_counts(Output& out, const Summary& summary) {
  out.print("\nNodes: {}", grouped(summary.nodes));
  if (summary.main_graph_nodes != summary.nodes) {
    out.print(" ({} in the main graph)", grouped(summary.main_graph_nodes));
  }
  if (summary.nodes != 0) out.print(", of {}", counted(summary.operators.size(), "operator"));
  if (summary.functions != 0) out.print("; {}", counted(summary.functions, "function"));
  out.put('\n');
  print_operators(out, summary);
}

void print_tensor_totals(Output& out, const Summary& summary) {
  out.print("\nTensors: {}", grouped(summary.total.tensors));
  if (summary.total.tensors != 0) {
    out.print(", with {} in {}", counted(summary.total.parameters, "parameter"),
              size_text(summary.total.bytes));
  }
  out.put('\n');
  print_some(out, "<>>>", summary.types, [](const auto& entry) {
    const auto& [type, totals] = entry;
    // The space keeps a singular in line with the plurals.
    const auto cell = [](std::uint64_t count, std::string_view noun) {
      return counted(count, noun) + (count == 1 ? " " : "");
    };
    return Cells{data_type_text(type), cell(totals.tensors, "tensor"),
                 cell(totals.parameters, "parameter"),
                 bit_width(type) != 0 ? size_text(totals.bytes) : "-"};
  });
  if (summary.bad_tensors != 0) {
    out.print("  {} with a bad shape or bad external data\n",
              counted(summary.bad_tensors, "tensor"));
  }
  if (summary.constant_lists != 0) {
    out.print("  Not counted: {} in the lists of {}\n",
              counted(summary.constant_list_elements, "number"),
              counted(summary.constant_lists, "Constant"));
  }
}

void print_data_files(Output& out, const Summary& summary) {
  if (summary.data_files.empty()) return;
  TensorTotals total;
  for (const FileSummary& file : summary.data_files) {
    total += {file.totals.tensors, 0, file.used_bytes};
  }
  out.print("\nData files: {}, with {} in {}\n", grouped(summary.data_files.size()),
            counted(total.tensors, "tensor"), size_text(total.bytes));
  print_some(out, "<><<", summary.data_files, [](const FileSummary& file) {
    return Cells{clipped(file.location), size_text(file.used_bytes),
                 counted(file.totals.tensors, "tensor"),
                 file.file_bytes ? "in a file of " + size_text(*file.file_bytes) : ""};
  });
}

void print_engine_files(Output& out, const Summary& summary) {
  if (summary.engine_files.empty()) return;
  out.print("\nEngine files: {}\n", grouped(summary.engine_files.size()));
  print_some(out, "<>", summary.engine_files, [](const FileSummary& file) {
    return Cells{clipped(file.location), file.file_bytes ? size_text(*file.file_bytes) : ""};
  });
}

void print_metadata(Output& out, const Summary& summary) {
  if (summary.metadata.empty()) return;
  out.print("\nMetadata: {}\n", grouped(summary.metadata.size()));
  print_some(out, "<<", summary.metadata, [](const auto& entry) {
    return Cells{clipped(entry.first, 40), clipped(entry.second, 60)};
  });
}

}  // namespace

void print_summary_text(const Summary& summary, Output& out) {
  print_header(out, summary);
  out.print("\nInputs: {}", grouped(summary.inputs.size()));
  if (summary.initialized_inputs != 0) {
    out.print(" (and {} with an initializer)", grouped(summary.initialized_inputs));
  }
  out.put('\n');
  print_values(out, summary.inputs);
  out.print("\nOutputs: {}\n", grouped(summary.outputs.size()));
  print_values(out, summary.outputs);
  print_node_counts(out, summary);
  print_tensor_totals(out, summary);
  print_data_files(out, summary);
  print_engine_files(out, summary);
  print_metadata(out, summary);
}

}  // namespace onnxmap::report
