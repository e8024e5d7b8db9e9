#include "report/node_listing.hpp"

#include <algorithm>
#include <charconv>
#include <type_traits>
#include <utility>

#include "overview/node_filter.hpp"
#include "print/wording.hpp"
#include "views/fetching.hpp"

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

AttributeRow describe_attribute(const AttributeView& attribute, const NodeOptions& options) {
  AttributeRow row{.name = std::string(attribute.name()), .type = attribute.value_type()};
  if (!attribute.ref_attr_name().empty()) {
    row.description.append("@").append(attribute.ref_attr_name());
    return row;
  }
  if (options.max_attribute_bytes && has_a_value_over(attribute, *options.max_attribute_bytes)) {
    row.description = size_text(detail::serialized_size(attribute)) + " left out";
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

NodeRow describe_node(const NodeView& node, std::string_view path, const NodeOptions& options,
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
  if (!path.starts_with("graph.")) row.scope.steps = path.substr(0, outermost);
  row.attributes.reserve(node.attribute_size());
  for (const AttributeView attribute : node.attribute()) {
    AttributeRow& added = row.attributes.emplace_back(describe_attribute(attribute, options));
    if (attribute.has_t() && added.type == AttributeType::tensor) {
      added.elements = elements_of(attribute.t());
    }
  }
  return row;
}

}  // namespace

ScopeNamer::ScopeNamer(const NodeView& node, std::string_view path)
    : owner_(node), path_size_(path.size()) {}

ScopeNamer::ScopeNamer(const FunctionView& function, std::string_view path)
    : owner_(function),
      path_size_(path.size()),
      name_(std::make_shared<const std::string>(
          "function " + operator_text(function.domain(), function.name(), function.overload()))) {}

NodeScope ScopeNamer::scope_of(std::string_view child_path) {
  // The way to the child's graph, such as `.attribute[1].graphs[0]`.
  const std::string_view steps =
      child_path.substr(path_size_, child_path.rfind(node_step) - path_size_);
  if (owner_.message_type() == MessageType::function) return {name_, std::string(steps)};

  std::size_t index = 0;
  std::from_chars(steps.data() + steps.find('[') + 1, steps.data() + steps.size(), index);
  if (std::exchange(attribute_, index) != index) {
    const NodeView node = owner_.as<NodeView>().value_or(NodeView());
    name_ = std::make_shared<const std::string>(node.attribute(index).name());
  }
  return {name_, std::string(steps.ends_with(']') ? steps.substr(steps.rfind('[')) : "")};
}

void NodeListing::open_node(const NodeView& node, std::string_view path) {
  if (overview::takes(options_.filter, node)) {
    NodeRow row = describe_node(node, path, options_, [](const TensorView& tensor) {
      return overview::small_elements(tensor);
    });
    if (!open_.empty()) row.scope = open_.back().scope_of(path);
    printer_.print(row);
  }
  open_.emplace_back(node, path);
}

void NodeListing::open_function(const FunctionView& function, std::string_view path) {
  open_.emplace_back(function, path);
}

std::uint64_t DelayedNodeListing::cost_of(const NodeView& node, std::string_view path) {
  std::uint64_t cost = sizeof(NodeRow) + path.size() +
                       (node.input_size() + node.output_size()) * sizeof(std::string) +
                       detail::serialized_size(node);
  for (const AttributeView attribute : node.attribute()) {
    const std::size_t items =
        attribute.ints_size() + attribute.floats_size() + attribute.strings_size();
    cost +=
        sizeof(AttributeRow) + std::min(items, AttributeRow::most_items) * sizeof(AttributeItem);
  }
  return cost;
}

void DelayedNodeListing::add_node(const NodeView& node, std::string_view path) {
  NodeRow row = describe_node(node, path, options_, elements_of_);
  ScopeNamer namer(node, path);
  auto inside = held_.end();
  while (inside != held_.begin() && inside[-1].path.starts_with(path)) {
    --inside;
    if (inside->depth == row.depth + 1) inside->scope = namer.scope_of(inside->path);
  }
  const bool outermost = row.depth == 0 && !path.starts_with("functions[");
  if (overview::takes(options_.filter, node)) held_.push_back(std::move(row));
  if (outermost) flush();
}

void DelayedNodeListing::add_function(const FunctionView& function, std::string_view path) {
  ScopeNamer namer(function, path);
  for (NodeRow& row : held_) {
    if (row.depth == 0) row.scope = namer.scope_of(row.path);
  }
  flush();
}

void DelayedNodeListing::flush() {
  std::ranges::sort(held_, {}, &NodeRow::offset);
  for (const NodeRow& row : held_) printer_.print(row);
  held_.clear();
}

}  // namespace onnxmap::report
