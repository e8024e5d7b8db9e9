#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxmap/nodes.hpp"
#include "onnxmap/tensor.hpp"
#include "overview/node_filter.hpp"
#include "overview/small_tensors.hpp"
#include "platform/guarded_mapping.hpp"
#include "print/output.hpp"
#include "print/wording.hpp"
#include "views/subgraphs.hpp"

namespace onnxmap {

namespace drawing {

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

// These two give what may stand between the quotes of a label, where Graphviz takes all of it as
// text. They are cut short, since Graphviz refuses a very long string.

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

// These two give lines that are not yet escaped.

/// Its type and shape, and its elements if it is small.
std::string tensor_line(const TensorView& tensor) {
  return printing::tensor_text(tensor.data_type(), tensor.dims()) +
         overview::elements_suffix(overview::small_elements(tensor));
}

/// Cuts a long name, so that the type stays in sight.
std::string named_line(std::string_view name, std::string_view type) {
  // The end of a name says most. The cut falls between UTF-8 characters.
  constexpr std::size_t longest = 48;
  std::size_t start = name.size() - std::min(name.size(), longest);
  while (start != 0 && start < name.size() && static_cast<unsigned char>(name[start]) >> 6U == 2) {
    ++start;
  }
  return std::string(start != 0 ? "..." : "").append(name.substr(start)).append(": ").append(type);
}

/// What a name means inside a graph.
struct Value {
  enum class From : std::uint8_t { nowhere, input, initializer, node, hidden_node };

  From from = From::nowhere;
  /// Of the box that it comes from.
  std::size_t box = 0;
  /// Its type and shape, if the model states them. Not yet escaped.
  std::string type{};
  bool is_read = false;
};

using Scope = std::map<std::string_view, Value>;

/// Boxes are known by number, so no text of the model is ever an identifier.
class Drawing {
 public:
  Drawing(printing::Output& out, const NodeFilter& filter) : out_(out), filter_(filter) {}

  void draw(const ModelView& model) {
    out_.write(
        "digraph model {\n"
        "graph [fontname=Helvetica, fontsize=11, labeljust=l, color=\"#9aa5b1\", style=rounded, "
        "newrank=true, ranksep=0.3];\n"
        "node [fontname=Helvetica, fontsize=10, shape=box, style=\"rounded,filled\", "
        "color=\"#5b6b7d\", fillcolor=\"#e8f0fb\"];\n"
        "edge [fontname=Helvetica, fontsize=9, color=\"#5b6b7d\", fontcolor=\"#5b6b7d\", "
        "arrowsize=0.7];\n");
    draw_graph(model.graph());
    std::size_t index = 0;
    for (const TrainingInfoView stage : model.training_info()) {
      const std::string path = fmt::format("training_info[{}]", index++);
      if (stage.has_initialization())
        draw_cluster(path + ".initialization", stage.initialization());
      if (stage.has_algorithm()) draw_cluster(path + ".algorithm", stage.algorithm());
    }
    for (const FunctionView function : model.functions()) draw_function(function);
    // An edge inside a cluster would pull both its ends in.
    out_.write(edges_);
    out_.write("}\n");
  }

 private:
  using From = Value::From;

  void open_cluster(std::string_view title) {
    out_.print("subgraph cluster_{} {{\nlabel=\"{}\";\n", clusters_++, label_line(title));
  }

  /// Gives the boxes of the graph's outputs.
  std::vector<std::size_t> draw_cluster(std::string_view title, const GraphView& graph) {
    open_cluster(title);
    std::vector<std::size_t> outputs = draw_graph(graph);
    out_.write("}\n");
    return outputs;
  }

  std::vector<std::size_t> draw_graph(const GraphView& graph) {
    Scope scope;
    std::vector<std::string_view> inputs;
    std::vector<std::string_view> outputs;
    for (const ValueInfoView input : graph.input()) inputs.push_back(input.name());
    for (const ValueInfoView output : graph.output()) outputs.push_back(output.name());
    for (const auto& values : {graph.value_info(), graph.input(), graph.output()}) {
      note_types(values, scope);
    }
    for (const TensorView dense : graph.initializer()) {
      scope[dense.name()] = {.from = From::initializer, .type = tensor_line(dense)};
    }
    for (const SparseTensorView sparse : graph.sparse_initializer()) {
      scope[sparse.values().name()] = {.from = From::initializer,
                                       .type = printing::tensor_text(sparse)};
    }
    return draw_body(scope, inputs, graph.node(), outputs);
  }

  void draw_function(const FunctionView& function) {
    open_cluster("function " +
                 printing::operator_text(function.domain(), function.name(), function.overload()));
    Scope scope;
    note_types(function.value_info(), scope);
    const List<std::string_view> inputs = function.input();
    const List<std::string_view> outputs = function.output();
    draw_body(scope, {inputs.begin(), inputs.end()}, function.node(),
              {outputs.begin(), outputs.end()});
    out_.write("}\n");
  }

  static void note_types(const List<ValueInfoView>& values, Scope& scope) {
    for (const ValueInfoView value : values) {
      if (value.has_type()) scope[value.name()].type = printing::type_text(value.type());
    }
  }

  std::vector<std::size_t> draw_body(Scope& scope, const std::vector<std::string_view>& inputs,
                                     const List<NodeView>& nodes,
                                     const std::vector<std::string_view>& outputs) {
    for (const std::string_view name : inputs) {
      Value& value = scope[name];
      if (value.from == From::nowhere) value = {From::input, boxes_++, value.type};
    }
    // All are defined first, since a faulty graph may read a value before it makes it.
    std::size_t box = boxes_;
    for (const NodeView node : nodes) define_outputs(node, boxes_++, scope);
    scopes_.push_back(&scope);
    for (const NodeView node : nodes) draw_node(node, box++);

    const bool shows_all = overview::takes_all(filter_);
    std::vector<std::size_t> ends;
    for (const std::string_view name : outputs) {
      Value* value = find(name);
      if (!shows_all && (value == nullptr || value->from != From::node)) continue;
      draw_end(ends.emplace_back(boxes_++), name);
      if (value != nullptr) draw_edge(*value, ends.back());
    }
    scopes_.pop_back();
    for (const std::string_view name : inputs) {
      const Value& value = scope[name];
      if (value.from == From::input && (shows_all || value.is_read)) draw_end(value.box, name);
    }
    return ends;
  }

  void define_outputs(const NodeView& node, std::size_t box, Scope& scope) const {
    const From from = overview::takes(filter_, node) ? From::node : From::hidden_node;
    for (const std::string_view name : node.output()) {
      if (name.empty()) continue;
      Value& value = scope[name];
      value.from = from;
      value.box = box;
      if (const auto constant = node.find_constant_value(); constant && value.type.empty()) {
        value.type = printing::tensor_text(constant->data_type(), constant->dims());
      }
    }
  }

  void draw_node(const NodeView& node, std::size_t box) {
    const bool is_shown = overview::takes(filter_, node);
    if (is_shown) draw_box(node, box);
    for (const AttributeView attribute : node.attribute()) {
      detail::for_each_subgraph(attribute, [&](const GraphView& graph) {
        for (const std::size_t output : draw_cluster(attribute.name(), graph)) {
          if (is_shown) edges_ += fmt::format("n{} -> n{} [style=dashed];\n", output, box);
        }
      });
    }
  }

  void draw_box(const NodeView& node, std::size_t box) {
    std::vector<std::string> lines;
    if (!node.name().empty()) lines.emplace_back(node.name());
    const std::optional<TensorView> constant = node.find_constant_value();
    if (constant) lines.push_back(tensor_line(*constant));
    std::set<std::string_view> seen;
    for (const std::string_view name : node.input()) {
      Value* value = name.empty() || !seen.insert(name).second ? nullptr : find(name);
      if (value == nullptr) continue;
      if (value->from == From::initializer) lines.push_back(named_line(name, value->type));
      draw_edge(*value, box);
    }
    out_.print(
        "n{} [label=\"{}\"{}];\n", box,
        box_label(printing::operator_text(node.domain(), node.op_type(), node.overload()), lines),
        constant ? ", fillcolor=\"#f3f4f6\"" : "");
  }

  /// An input or an output.
  void draw_end(std::size_t box, std::string_view name) {
    out_.print("n{} [label=\"{}\", shape=ellipse, fillcolor=\"#fdf1d6\"];\n", box,
               label_line(name));
  }

  void draw_edge(Value& value, std::size_t to) {
    if (value.from != From::input && value.from != From::node) return;
    value.is_read = true;
    edges_ += fmt::format("n{} -> n{}", value.box, to);
    edges_ +=
        value.type.empty() ? ";\n" : fmt::format(" [label=\" {}\"];\n", label_line(value.type));
  }

  /// In the innermost graph that defines it.
  Value* find(std::string_view name) const {
    for (std::size_t depth = scopes_.size(); depth-- != 0;) {
      const auto found = scopes_[depth]->find(name);
      if (found != scopes_[depth]->end() && found->second.from != From::nowhere) {
        return &found->second;
      }
    }
    return nullptr;
  }

  printing::Output& out_;
  const NodeFilter& filter_;
  std::vector<Scope*> scopes_;
  std::string edges_;
  std::size_t boxes_ = 0;
  std::size_t clusters_ = 0;
};

}  // namespace

}  // namespace drawing

Result<void> write_dot(const Model& model, std::ostream& out, const NodeFilter& filter) {
  const platform::CheckedRead reading;
  printing::Output output(out);
  drawing::Drawing(output, filter).draw(model.view());
  return output.finish(model.damage());
}

}  // namespace onnxmap
