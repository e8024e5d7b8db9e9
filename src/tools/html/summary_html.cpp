#include "html/summary_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <embedded/summary.css.hpp>
#include <vector>

#include "print/wording.hpp"

namespace onnxmap::html {

namespace {

using overview::Summary;
using printing::counted;
using printing::grouped;
using printing::size_text;

/// Such as `22.6 M`.
std::string rounded_count(std::uint64_t count) {
  if (count < 100'000) return grouped(count);
  constexpr std::array units = {"K", "M", "B", "T"};
  double shown = static_cast<double>(count) / 1000;
  std::size_t unit = 0;
  for (; shown >= 999.95 && unit + 1 < units.size(); ++unit) shown /= 1000;
  return fmt::format("{:.1f} {}", shown, units[unit]);
}

double percent(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

std::string pair_row(std::string_view name, std::string_view value) {
  return fmt::format(R"(<div class="pair"><span>{}</span><span>{}</span></div>)",
                     html_text(name, 100), html_text(value, 400));
}

std::string bar_row(std::string_view name, double length, std::string_view figure) {
  return fmt::format(R"(<div class="bar"><span title="{0}">{0}</span>)"
                     R"(<span><i style="width:{1:.2f}%"></i></span><span>{2}</span></div>)",
                     html_text(name, 100), length, figure);
}

/// A titled list. Its first rows are in sight, the next fold out, and the rest are counted.
template <class Item>
std::string titled_rows(std::string_view title, const std::vector<Item>& items,
                        std::size_t in_sight, const auto& row_of) {
  constexpr std::size_t most_rows = 200;
  if (items.empty()) return {};
  std::string html = fmt::format("<h2>{}</h2>", title);
  const bool folds = items.size() > in_sight + 1;
  for (std::size_t i = 0; i < std::min(items.size(), most_rows); ++i) {
    if (folds && i == in_sight) {
      html += fmt::format("<details><summary>{} more</summary>", grouped(items.size() - i));
    }
    html += row_of(items[i]);
  }
  if (items.size() > most_rows) {
    html += fmt::format("<p>and {} more</p>", grouped(items.size() - most_rows));
  }
  return folds ? html + "</details>" : html;
}

std::string card(std::string_view name, const std::string& content) {
  if (content.empty()) return {};
  return fmt::format(R"(<section class="card {}">{}</section>)", name, content);
}

std::string interface_card(const Summary& summary) {
  const auto value_row = [](const overview::ValueSummary& value) {
    return pair_row(value.name, value.type);
  };
  return card("interface", titled_rows("Inputs", summary.inputs, 4, value_row) +
                               titled_rows("Outputs", summary.outputs, 4, value_row));
}

std::string storage_card(const Summary& summary) {
  const auto type_row = [&](const auto& entry) {
    const double share = percent(entry.second.bytes, summary.total.bytes);
    const std::string figure = share > 0 && share < 0.1 ? "&lt;0.1" : fmt::format("{:.3g}", share);
    return bar_row(printing::data_type_text(entry.first), share,
                   fmt::format("{} &middot; {}%", size_text(entry.second.bytes), figure));
  };
  const auto file_row = [](const overview::FileSummary& file) {
    return pair_row(file.location, size_text(file.used_bytes));
  };
  const auto entry_row = [](const auto& entry) { return pair_row(entry.first, entry.second); };
  return card("types", titled_rows("Element types", summary.types, 6, type_row) +
                           titled_rows("Data files", summary.data_files, 2, file_row) +
                           titled_rows("Metadata", summary.metadata, 3, entry_row));
}

std::string operators_card(const Summary& summary) {
  return card("operators", titled_rows("Operators", summary.operators, 7, [&](const auto& entry) {
                return bar_row(entry.first, percent(entry.second, summary.operators[0].second),
                               grouped(entry.second));
              }));
}

std::string facts_line(const Summary& summary) {
  constexpr std::size_t most_opsets = 6;
  std::string line =
      fmt::format("{} &middot; IR {}", size_text(summary.file_bytes), summary.ir_version);
  for (std::size_t i = 0; i < std::min(summary.opsets.size(), most_opsets); ++i) {
    line += fmt::format(" &middot; {} {}", html_text(summary.opsets[i].first, 60),
                        summary.opsets[i].second);
  }
  if (summary.opsets.size() > most_opsets) {
    line += " and " + counted(summary.opsets.size() - most_opsets, "more opset");
  }
  if (summary.producer_name.empty()) return line;
  return line + " &middot; made by " +
         html_text(summary.producer_name + " " + summary.producer_version, 80);
}

}  // namespace

std::string html_text(std::string_view text, std::size_t longest) {
  std::string html;
  for (const char character : printing::clipped(text, longest)) {
    if (std::string_view("&<>\"'").find(character) == std::string_view::npos) {
      html += character;
    } else {
      html += fmt::format("&#{};", static_cast<int>(character));
    }
  }
  return html;
}

std::string summary_heading(const Summary& summary) {
  const auto total = [](std::string_view figure, std::string_view label) {
    return fmt::format("<div><b>{}</b><span>{}</span></div>", figure, label);
  };
  const std::string& name = summary.file.empty() ? summary.graph_name : summary.file;
  return fmt::format(
      R"(<header><div class="name"><h1>{}</h1><p>{}</p>{}</div>)"
      R"(<div class="totals">{}{}{}{}</div></header>)",
      html_text(name), facts_line(summary),
      summary.doc_string.empty() ? "" : "<p>" + html_text(summary.doc_string, 300) + "</p>",
      total(rounded_count(summary.total.parameters), "parameters"),
      total(size_text(summary.total.bytes), "of weights"),
      total(grouped(summary.total.tensors), "tensors"), total(grouped(summary.nodes), "nodes"));
}

std::string summary_cards(const Summary& summary) {
  return R"(<div class="cards">)" + interface_card(summary) + storage_card(summary) +
         operators_card(summary) + "</div>";
}

std::string notebook_summary(const Model& model) {
  const Summary summary = overview::summarize(model);
  // The other two classes keep a notebook from taking text between dollar signs for mathematics.
  return fmt::format(
      R"(<div class="onnxmap tex2jax_ignore mathjax_ignore"><style>{}</style>{}{}</div>)",
      embedded::summary_css, summary_heading(summary), summary_cards(summary));
}

}  // namespace onnxmap::html
