#include "report/node_listing.hpp"

#include <algorithm>
#include <charconv>
#include <type_traits>
#include <utility>

#include "overview/node_filter.hpp"
#include "print/wording.hpp"

namespace onnxmap::report {

using namespace printing;

namespace {

constexpr std::string_view node_step = ".node[";

template <class T>
void keep_items(AttributeRow& row, const List<T>& values) {
  using Kept = std::conditional_t<std::is_same_v<T, std::string_view>, std::string, T>;
  row.size = values.size();
  for (const T value : values) {
    if (row.items.size() == AttributeRow::most_items) break;
    row.items.emplace_back(Kept(value));
  }
}

void count_messages(AttributeRow& row, std::size_t size, std::string_view noun) {
  row.size = size;
  row.description = counted(size, noun);
}

AttributeRow describe_attribute(const AttributeView& attribute) {
  AttributeRow row{.name = std::string(attribute.name()), .type = attribute.value_type()};
  if (!attribute.ref_attr_name().empty()) {
    row.description.append("@").append(attribute.ref_attr_name());
    return row;
  }
  using enum AttributeType;
  switch (row.type) {
    case float32: row.items.emplace_back(attribute.f()); break;
    case int64: row.items.emplace_back(attribute.i()); break;
    case string: row.items.emplace_back(std::string(attribute.s())); break;
    case floats: keep_items(row, attribute.floats()); break;
    case ints: keep_items(row, attribute.ints()); break;
    case strings: keep_items(row, attribute.strings()); break;
    case tensor:
      row.description = tensor_text(attribute.t().data_type(), attribute.t().dims());
      break;
    case sparse_tensor: row.description = tensor_text(attribute.sparse_tensor()); break;
    case graph: row.description = "graph"; break;
    case type_proto: row.description = type_text(attribute.tp()); break;
    case tensors: count_messages(row, attribute.tensors_size(), "tensor"); break;
    case graphs: count_messages(row, attribute.graphs_size(), "graph"); break;
    case sparse_tensors:
      count_messages(row, attribute.sparse_tensors_size(), "sparse tensor");
      break;
    case type_protos: count_messages(row, attribute.type_protos_size(), "type"); break;
    case undefined: row.description = "?"; break;
  }
  return row;
}

std::vector<std::string> copy_names(const List<std::string_view>& names) {
  std::vector<std::string> copies;
  copies.reserve(names.size());
  for (const std::string_view name : names) copies.emplace_back(name);
  return copies;
}

NodeRow describe_node(const NodeView& node, std::string_view path,
                      const ElementReader& elements_of) {
  NodeRow row{.path = std::string(path),
              .offset = node.offset(),
              .name = std::string(node.name()),
              .op_type = std::string(node.op_type()),
              .domain = std::string(node.domain()),
              .overload = std::string(node.overload()),
              .inputs = copy_names(node.input()),
              .outputs = copy_names(node.output())};
  const std::size_t outermost = path.find(node_step);
  for (auto at = path.rfind(node_step); at > outermost; at = path.rfind(node_step, at - 1)) {
    ++row.depth;
  }
  if (!path.starts_with("graph.")) row.scope = path.substr(0, outermost);
  row.attributes.reserve(node.attribute_size());
  for (const AttributeView attribute : node.attribute()) {
    AttributeRow& added = row.attributes.emplace_back(describe_attribute(attribute));
    if (attribute.has_t() && added.type == AttributeType::tensor) {
      added.elements = elements_of(attribute.t());
    }
  }
  return row;
}

/// The path from `parent` to the graph that holds `child`, such as `.attribute[1].graphs[0]`.
std::string_view steps_between(std::string_view parent, std::string_view child) {
  return child.substr(parent.size(), child.rfind(node_step) - parent.size());
}

/// The attribute's name, with the graph's index if it holds several.
std::string subgraph_name(const NodeRow& parent, const NodeRow& child) {
  const std::string_view steps = steps_between(parent.path, child.path);
  std::size_t index = 0;
  std::from_chars(steps.data() + steps.find('[') + 1, steps.data() + steps.size(), index);
  std::string name = index < parent.attributes.size() ? parent.attributes[index].name : "";
  if (steps.ends_with(']')) name += steps.substr(steps.rfind('['));
  return name;
}

}  // namespace

void NodeListing::add_node(const NodeView& node, std::string_view path) {
  NodeRow row = describe_node(node, path, elements_of_);
  row.is_wanted = overview::takes(filter_, node);
  auto inside = held_.end();
  while (inside != held_.begin() && inside[-1].path.starts_with(path)) {
    --inside;
    if (inside->depth == row.depth + 1) inside->scope = subgraph_name(row, *inside);
  }
  const bool outermost = row.depth == 0 && !path.starts_with("functions[");
  held_.push_back(std::move(row));
  if (outermost) flush();
}

void NodeListing::add_function(const FunctionView& function, std::string_view path) {
  const std::string name =
      "function " + operator_text(function.domain(), function.name(), function.overload());
  for (NodeRow& row : held_) {
    if (row.depth == 0) row.scope = name + std::string(steps_between(path, row.path));
  }
  flush();
}

void NodeListing::flush() {
  std::ranges::sort(held_, {}, &NodeRow::offset);
  for (const NodeRow& row : held_) {
    if (row.is_wanted) printer_.print(row);
  }
  held_.clear();
}

}  // namespace onnxmap::report
