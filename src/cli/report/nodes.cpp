#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxmap/escape.hpp"
#include "overview/node_filter.hpp"
#include "overview/small_tensors.hpp"
#include "print/json.hpp"
#include "print/wording.hpp"
#include "report/reports.hpp"
#include "views/fetching.hpp"
#include "views/walk.hpp"

namespace onnxmap::report {

using namespace printing;

namespace {

/// From the model down to a node.
using Levels = std::span<const detail::Walk::Level>;

std::string path_along(Levels levels) {
  std::string path;
  for (const auto& level : levels) detail::extend_path(path, level.step);
  return path;
}

/// How many nodes it lies inside.
std::uint64_t depth_of(Levels levels) {
  const auto is_node = [](const auto& level) {
    return level.view.message_type() == MessageType::node;
  };
  return static_cast<std::uint64_t>(std::ranges::count_if(levels, is_node)) - 1;
}

bool is_below_the_main_graph(Levels levels) {
  return levels[1].view.message_type() == MessageType::graph;
}

/// The attribute, function or training graph that it belongs to. Empty in the main graph.
std::string scope_of(Levels levels) {
  const Levels to_owner = levels.first(levels.size() - 1);
  if (depth_of(levels) != 0) {
    const auto attribute = to_owner.end()[-2].view.as<AttributeView>().value_or(AttributeView());
    const detail::PathStep step = to_owner.back().step;
    return fmt::format("{}{}", attribute.name(),
                       step.field->is_list() ? fmt::format("[{}]", step.index) : "");
  }
  if (const auto function = levels[1].view.as<FunctionView>()) {
    const std::string steps = path_along(to_owner.subspan(2));
    return fmt::format("function {}{}{}",
                       operator_text(function->domain(), function->name(), function->overload()),
                       steps.empty() ? "" : ".", steps);
  }
  return is_below_the_main_graph(levels) ? "" : path_along(to_owner);
}

/// Stands in for a value that is not shown: `FLOAT[2, 3]` for a tensor, `@alpha` for a reference.
struct Description {
  std::string text;
  /// The length of a list of messages.
  std::optional<std::uint64_t> size{};
};

/// Calls `show` with a number, a string, a list of either, or a description.
template <class Show>
void visit_value(const AttributeView& attribute, const NodeOptions& options, const Show& show) {
  const auto describe = [&](std::string text) { show(Description{std::move(text)}); };
  const auto count = [&](std::uint64_t size, std::string_view noun) {
    show(Description{counted(size, noun), size});
  };
  if (!attribute.ref_attr_name().empty()) {
    return describe(fmt::format("@{}", attribute.ref_attr_name()));
  }
  if (options.max_attribute_bytes && has_a_value_over(attribute, *options.max_attribute_bytes)) {
    return describe(size_text(detail::serialized_size(attribute)) + " left out");
  }
  using enum AttributeType;
  switch (attribute.value_type()) {
    case float32: return show(attribute.f());
    case int64: return show(attribute.i());
    case string: return show(attribute.s());
    case floats: return show(attribute.floats());
    case ints: return show(attribute.ints());
    case strings: return show(attribute.strings());
    case tensor: return describe(tensor_text(attribute.t().data_type(), attribute.t().dims()));
    case sparse_tensor: return describe(tensor_text(attribute.sparse_tensor()));
    case graph: return describe("graph");
    case type_proto: return describe(type_text(attribute.tp()));
    case tensors: return count(attribute.tensors_size(), "tensor");
    case graphs: return count(attribute.graphs_size(), "graph");
    case sparse_tensors: return count(attribute.sparse_tensors_size(), "sparse tensor");
    case type_protos: return count(attribute.type_protos_size(), "type");
    case undefined: return describe("?");
  }
}

std::vector<overview::SmallElement> elements_in(const AttributeView& attribute) {
  if (!attribute.has_t() || attribute.value_type() != AttributeType::tensor) return {};
  return overview::small_elements(attribute.t());
}

struct ValueAsText {
  void operator()(std::int64_t number) const { out.write(fmt::format_int(number).c_str()); }
  void operator()(float number) const { out.write(real_text(number)); }
  void operator()(std::string_view text) const {
    out.print("\"{}\"", text.empty() ? "" : clipped(text, 60));
  }
  void operator()(const Description& description) const { out.write(clipped(description.text)); }

  template <class T>
  void operator()(const List<T>& items) const {
    constexpr std::size_t most_shown = 8;
    out.put('[');
    std::size_t index = 0;
    for (const T item : items) {
      if (index != 0) out.write(", ");
      if (index++ == most_shown) {
        out.print("... {} in all", items.size());
        break;
      }
      (*this)(item);
    }
    out.put(']');
  }

  Output& out;
};

void print_names(const List<std::string_view>& names, Output& out) {
  std::string_view separator;
  for (const std::string_view name : names) {
    out.write(std::exchange(separator, ", "));
    out.write(shown(name));
  }
}

/// Such as `Conv(x, w) -> y  {strides=[2, 2]}  # stem`.
void print_node_line(const NodeView& node, Levels levels, const NodeOptions& options, Output& out) {
  const std::size_t nesting = 2 * depth_of(levels) + (is_below_the_main_graph(levels) ? 0 : 1);
  // Where nodes are left out, indentation would mislead, so a nested one gives its path.
  const bool is_flat = !overview::takes_all(options.filter);
  if (nesting != 0 && !is_flat) {
    if (levels.back().step.index == 0) {
      out.indent(nesting - 1);
      out.print("{}:\n", shown(scope_of(levels)));
    }
    out.indent(nesting);
  }
  out.write(shown(operator_text(node.domain(), node.op_type(), node.overload())));
  out.put('(');
  print_names(node.input(), out);
  out.write(node.output().empty() ? ")" : ") -> ");
  print_names(node.output(), out);
  std::string_view separator = "  {";
  for (const AttributeView attribute : node.attribute()) {
    out.write(std::exchange(separator, ", "));
    out.write(shown(attribute.name()));
    out.put('=');
    visit_value(attribute, options, ValueAsText{out});
    out.write(overview::elements_suffix(elements_in(attribute)));
  }
  if (!node.attribute().empty()) out.put('}');
  if (!node.name().empty()) {
    out.write("  # ");
    out.write(escape(node.name()));
  }
  if (nesting != 0 && is_flat) out.print("  @ {}", path_along(levels));
  out.put('\n');
}

template <class T>
void write_list(Json<CompactWriter>& json, std::string_view key, const List<T>& items) {
  json.key(key);
  json.StartArray();
  for (const T item : items) json.value(item);
  json.EndArray();
}

struct ValueAsJson {
  void operator()(const auto& single) const { json.member("value", single); }

  void operator()(const Description& description) const {
    if (description.size) json.member("size", *description.size);
    if (const auto found = elements_in(attribute); !found.empty()) json.member("elements", found);
    json.member("description", description.text);
  }

  template <class T>
  void operator()(const List<T>& items) const {
    // A longer list is for `dump` to show.
    constexpr std::uint64_t most_items = 64;
    const std::uint64_t size = items.size();
    json.member("size", size);
    if (size <= most_items) write_list(json, "value", items);
  }

  Json<CompactWriter>& json;
  const AttributeView& attribute;
};

void write_node_members(const NodeView& node, Levels levels, const NodeOptions& options,
                        Json<CompactWriter>& json) {
  json.member("name", node.name());
  json.member("path", path_along(levels));
  json.member("depth", depth_of(levels));
  json.member("scope", scope_of(levels));
  json.member("op_type", node.op_type());
  json.member("domain", node.domain());
  json.member("overload", node.overload());
  write_list(json, "inputs", node.input());
  write_list(json, "outputs", node.output());
  json.objects("attributes", node.attribute(), [&](const AttributeView& attribute) {
    json.member("name", attribute.name());
    json.member("type", name_of(attribute.value_type()));
    visit_value(attribute, options, ValueAsJson{json, attribute});
  });
}

}  // namespace

Result<void> print_nodes(const Model& model, std::ostream& out, const NodeOptions& options) {
  Output output(out);
  JsonRows rows(output);
  for (detail::Walk walk(model.view(), detail::set_of(MessageType::node)); walk.next();) {
    const NodeView node = walk.message().as<NodeView>().value_or(NodeView());
    if (!overview::takes(options.filter, node)) continue;
    if (options.format == Format::json) {
      rows.add([&](auto& json) { write_node_members(node, walk.levels(), options, json); });
    } else {
      print_node_line(node, walk.levels(), options, output);
    }
  }
  if (options.format == Format::json) rows.close();
  return output.finish(model.damage());
}

}  // namespace onnxmap::report
