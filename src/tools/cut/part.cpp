#include "cut/part.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "schema/domains.hpp"
#include "views/subgraphs.hpp"
#include "views/walk.hpp"

namespace onnxmap::cutting {

namespace {

using Names = std::set<std::string_view>;

/// In a graph or a function.
bool defines(const View& scope, std::string_view name) {
  const auto has_it = [&](const auto& names) {
    return std::ranges::find(names, name) != names.end();
  };
  const auto gives_it = [&](const NodeView& node) { return has_it(node.output()); };
  if (name.empty()) return false;
  if (const auto function = scope.as<FunctionView>()) {
    return has_it(function->input()) || std::ranges::any_of(function->node(), gives_it);
  }
  const GraphView graph = scope.as<GraphView>().value_or(GraphView());
  const auto is_it = [&](const ValueInfoView& input) { return input.name() == name; };
  return graph.find_producer(name) || graph.find_initializer(name) ||
         std::ranges::any_of(graph.input(), is_it);
}

/// `levels` lead from the model to a subgraph, a function or a training graph.
std::string describe_scope(std::span<const detail::Walk::Level> levels) {
  using detail::concat;
  using detail::quote;
  if (const auto function = levels[1].view.as<FunctionView>()) {
    return concat("the function ", quote(function->name()), ", so cut at a node that calls that");
  }
  if (levels[1].view.message_type() != MessageType::graph) return "a training graph";
  const NodeView node = levels[2].view.as<NodeView>().value_or(NodeView());
  const AttributeView holder = levels.end()[-2].view.as<AttributeView>().value_or(AttributeView());
  return concat("the subgraph ", quote(holder.name()), " at ", levels.back().view.field_path(),
                ", inside the ", quote(node.op_type()), " node that gives ", quote(node.output(0)),
                ", so cut before or after that node");
}

/// Walks back from the outputs, until it meets an input or an initializer.
class PartFinder {
 public:
  explicit PartFinder(const Model& model) : model_(model.view()), graph_(model.graph()) {
    for (const ValueInfoView input : graph_.input()) own_inputs_.insert(input.name());
    for (const TensorAnnotationView annotation : graph_.quantization_annotation()) {
      for (const auto entry : annotation.quant_parameter_tensor_names()) {
        parameters_.emplace(annotation.tensor_name(), entry.value());
      }
    }
  }

  Result<Part> find(const CutOptions& wanted) && {
    ONNXMAP_TRY_SET(part_.inputs, known_values(wanted.inputs));
    ONNXMAP_TRY_SET(part_.outputs, known_values(wanted.outputs));
    if (wanted.outputs.empty()) {
      for (const ValueInfoView output : graph_.output()) part_.outputs.push_back(output.name());
    }
    given_.insert(part_.inputs.begin(), part_.inputs.end());
    for (const std::string_view name : part_.inputs) need(name);
    for (const std::string_view name : part_.outputs) need(name);
    while (!pending_.empty()) {
      const std::string_view name = pending_.back();
      pending_.pop_back();
      provide(name);
    }

    for (const ValueInfoView input : graph_.input()) {
      const std::string_view name = input.name();
      const bool is_implied = wanted.inputs.empty() && missing_.erase(name) != 0;
      // An initializer that the caller could override stays one.
      if ((is_implied || part_.initializers.contains(name)) && given_.insert(name).second) {
        part_.inputs.push_back(name);
      }
    }
    if (missing_.empty()) return std::move(part_);
    return Error(ErrorCode::bad_graph,
                 detail::concat("the outputs also need ", detail::quote_some(missing_),
                                "; name each as an input, or name values that come after it"));
  }

 private:
  bool is_initializer(std::string_view name) const noexcept {
    return graph_.find_initializer(name) || graph_.find_sparse_initializer(name);
  }

  Result<std::vector<std::string_view>> known_values(const std::vector<std::string>& names) const {
    Names seen;
    for (const std::string& name : names) {
      if (!seen.insert(name).second) {
        return Error(ErrorCode::invalid_argument, detail::quote(name) + " is named twice");
      }
      if (own_inputs_.contains(name) || is_initializer(name) || graph_.find_producer(name))
        continue;
      return Error(ErrorCode::unknown_name,
                   "the main graph has no value named " + detail::quote(name) + hint_for(name));
    }
    return std::vector<std::string_view>(names.begin(), names.end());
  }

  std::string hint_for(std::string_view name) const {
    for (detail::Walk walk(model_, detail::set_of(MessageType::graph, MessageType::function));
         walk.next();) {
      if (defines(walk.message(), name)) return "; it lies in " + describe_scope(walk.levels());
    }
    // Viewers show the names of nodes more plainly than those of values.
    for (const NodeView node : graph_.node()) {
      if (node.name() != name) continue;
      return "; that is a node, whose output is " + detail::quote(node.output(0));
    }
    return {};
  }

  void need(std::string_view name) {
    if (name.empty() || !needed_.insert(name).second) return;
    part_.values.insert(name);
    pending_.push_back(name);
  }

  void need_parameters_of(std::string_view value) {
    for (auto [each, end] = parameters_.equal_range(value); each != end; ++each) {
      if (is_initializer(each->second)) need(each->second);
    }
  }

  void provide(std::string_view name) {
    need_parameters_of(name);
    const bool is_given = given_.contains(name);
    if (is_initializer(name) && (!is_given || own_inputs_.contains(name))) {
      part_.initializers.insert(name);
    } else if (is_given) {
      return;
    } else if (const std::optional<NodeView> node = graph_.find_producer(name)) {
      if (!part_.nodes.insert(*node).second) return;
      for (const std::string_view output : node->output()) {
        part_.values.insert(output);
        need_parameters_of(output);
      }
      detail::for_each_name_read(*node, [&](std::string_view read) { need(read); });
    } else {
      missing_.insert(name);
    }
  }

  View model_;
  GraphView graph_;
  Names own_inputs_;
  /// The tensors that say how a value is quantized, by that value.
  std::multimap<std::string_view, std::string_view> parameters_;

  Part part_;
  Names given_;
  Names needed_;
  Names missing_;
  std::vector<std::string_view> pending_;
};

/// Those that the nodes call, from any depth of subgraphs and of other functions.
std::unordered_set<View> functions_called(const Model& model,
                                          const std::unordered_set<View>& nodes) {
  const auto key = [](std::string_view name, const auto& of) {
    return std::tuple(schema::custom_domain(of.domain()), name, of.overload());
  };
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, FunctionView> uncalled;
  for (const FunctionView function : model.functions()) {
    uncalled.insert_or_assign(key(function.name(), function), function);
  }

  std::unordered_set<View> called;
  std::vector<View> pending(nodes.begin(), nodes.end());
  while (!pending.empty() && !uncalled.empty()) {
    const View caller = pending.back();
    pending.pop_back();
    detail::for_each_within<NodeView>(caller, [&](const NodeView& node) {
      const auto function = uncalled.extract(key(node.op_type(), node));
      if (function.empty()) return;
      called.insert(function.mapped());
      pending.push_back(function.mapped());
    });
  }
  return called;
}

}  // namespace

Result<Part> find_part(const Model& model, const CutOptions& wanted) {
  ONNXMAP_TRY_SET(Part part, PartFinder(model).find(wanted));
  part.functions = functions_called(model, part.nodes);
  return part;
}

}  // namespace onnxmap::cutting
