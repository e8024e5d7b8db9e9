#include "dot/labels.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "overview/small_tensors.hpp"
#include "print/wording.hpp"

namespace onnxmap::drawing {

namespace {

/// Graphviz reads entities and its own escapes in a label, and copies the last two characters
/// here into SVG, which may not hold them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> label_escapes{{
    {"\\", R"(\\)"},
    {"\"", R"(\")"},
    {"&", "&amp;"},
    {"\xEF\xBF\xBE", R"(\\xef\\xbf\\xbe)"},
    {"\xEF\xBF\xBF", R"(\\xef\\xbf\\xbf)"},
}};

}  // namespace

std::string label_line(std::string_view text) {
  const std::string printable = printing::clipped(text, 120);
  std::string label;
  for (std::string_view rest = printable; !rest.empty();) {
    const auto special = std::ranges::find_if(
        label_escapes, [&](const auto& escape) { return rest.starts_with(escape.first); });
    const bool is_plain = special == label_escapes.end();
    label += is_plain ? rest.substr(0, 1) : special->second;
    rest.remove_prefix(is_plain ? 1 : special->first.size());
  }
  return label;
}

std::string box_label(std::string_view title, std::span<const std::string> lines) {
  constexpr std::size_t most_lines = 10;
  std::string label = label_line(title);
  for (const std::string& line : lines.first(std::min(lines.size(), most_lines))) {
    label.append("\\n").append(label_line(line));
  }
  if (lines.size() <= most_lines) return label;
  return label + "\\nand " + printing::grouped(lines.size() - most_lines) + " more";
}

std::string tensor_line(const TensorView& tensor) {
  return printing::tensor_text(tensor.data_type(), tensor.dims()) +
         overview::elements_suffix(overview::small_elements(tensor));
}

std::string named_line(std::string_view name, std::string_view type) {
  // The end of a name says most. The cut falls between UTF-8 characters.
  constexpr std::size_t longest = 48;
  std::size_t start = name.size() - std::min(name.size(), longest);
  while (start != 0 && start < name.size() && static_cast<unsigned char>(name[start]) >> 6U == 2) {
    ++start;
  }
  return std::string(start != 0 ? "..." : "").append(name.substr(start)).append(": ").append(type);
}

}  // namespace onnxmap::drawing
