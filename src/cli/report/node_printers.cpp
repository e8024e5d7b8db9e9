#include "report/node_printers.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <variant>

#include "onnxmap/escape.hpp"
#include "overview/node_filter.hpp"
#include "print/json.hpp"
#include "print/wording.hpp"

namespace onnxmap::report {

using namespace printing;

namespace {

/// Such as `Conv(x, w) -> y  {strides=[2, 2]}  # stem`.
class TextNodePrinter final : public NodePrinter {
 public:
  TextNodePrinter(const NodeOptions& options, Output& out)
      : out_(out), is_flat_(!overview::takes_all(options.filter)) {}

  void print(const NodeRow& row) override {
    const bool in_main_graph = row.path.starts_with("graph.");
    const std::size_t indent = is_flat_ ? 0 : 2 * row.depth + (in_main_graph ? 0 : 1);
    if (indent != 0 && row.path.ends_with("[0]")) {
      out_.indent(indent - 1);
      out_.print("{}:\n", shown(row.scope.text()));
    }
    out_.indent(indent);
    out_.write(shown(operator_text(row.domain, row.op_type, row.overload)));
    out_.put('(');
    write_names(row.inputs);
    out_.write(row.outputs.empty() ? ")" : ") -> ");
    write_names(row.outputs);
    std::string_view separator = "  {";
    for (const AttributeRow& attribute : row.attributes) {
      out_.write(std::exchange(separator, ", "));
      write_attribute(attribute);
    }
    if (!row.attributes.empty()) out_.put('}');
    if (!row.name.empty()) {
      out_.write("  # ");
      out_.write(escape(row.name));
    }
    if (is_flat_ && (row.depth != 0 || !in_main_graph)) out_.print("  @ {}", row.path);
    out_.put('\n');
  }

  void close() override {}

 private:
  static constexpr std::size_t most_shown = 8;

  void write_names(const std::vector<std::string>& names) {
    std::string_view separator;
    for (const std::string& name : names) {
      out_.write(std::exchange(separator, ", "));
      out_.write(shown(name));
    }
  }

  void write_attribute(const AttributeRow& attribute) {
    out_.write(shown(attribute.name));
    out_.put('=');
    if (!attribute.description.empty()) {
      out_.write(clipped(attribute.description));
      out_.write(overview::elements_suffix(attribute.elements));
      return;
    }
    if (attribute.size) out_.put('[');
    for (std::size_t index = 0; index < std::min(attribute.items.size(), most_shown); ++index) {
      if (index != 0) out_.write(", ");
      std::visit([this](const auto& item) { write_item(item); }, attribute.items[index]);
    }
    if (!attribute.size) return;
    if (*attribute.size > most_shown) out_.print(", ... {} in all", *attribute.size);
    out_.put(']');
  }

  void write_item(std::int64_t number) { out_.write(fmt::format_int(number).c_str()); }
  void write_item(float number) { out_.write(real_text(number)); }
  void write_item(const std::string& text) {
    out_.print("\"{}\"", text.empty() ? text : clipped(text, 60));
  }

  Output& out_;
  /// Where nodes are left out, indentation would mislead, so a nested one gives its path.
  bool is_flat_;
};

class JsonNodePrinter final : public NodePrinter {
 public:
  explicit JsonNodePrinter(Output& out) : rows_(out) {}

  void print(const NodeRow& row) override {
    rows_.add([&](Json<CompactWriter>& json) {
      json.member("name", row.name);
      json.member("path", row.path);
      json.member("depth", row.depth);
      json.member("scope", row.scope.text());
      json.member("op_type", row.op_type);
      json.member("domain", row.domain);
      json.member("overload", row.overload);
      json.member("inputs", row.inputs);
      json.member("outputs", row.outputs);
      json.objects("attributes", row.attributes,
                   [&](const AttributeRow& attribute) { write_attribute(json, attribute); });
    });
  }

  void close() override { rows_.close(); }

 private:
  static void write_attribute(Json<CompactWriter>& json, const AttributeRow& attribute) {
    json.member("name", attribute.name);
    json.member("type", name_of(attribute.type));
    if (attribute.size) json.member("size", *attribute.size);
    if (!attribute.elements.empty()) json.member("elements", attribute.elements);
    if (!attribute.description.empty()) return json.member("description", attribute.description);
    if (!attribute.size) return json.member("value", attribute.items.front());
    if (*attribute.size == attribute.items.size()) json.member("value", attribute.items);
  }

  JsonRows rows_;
};

}  // namespace

std::unique_ptr<NodePrinter> make_node_printer(const NodeOptions& options, Output& out) {
  if (options.format == Format::json) return std::make_unique<JsonNodePrinter>(out);
  return std::make_unique<TextNodePrinter>(options, out);
}

}  // namespace onnxmap::report
