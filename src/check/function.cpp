#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "check/reporter.hpp"
#include "check/rules.hpp"
#include "onnxmap/function.hpp"
#include "schema/domains.hpp"
#include "views/name_hash.hpp"

namespace onnxmap::checking {

namespace {

constexpr std::size_t max_call_depth = 100;

std::string function_key(std::string_view domain, std::string_view name,
                         std::string_view overload) {
  domain = schema::custom_domain(domain);
  return concat(domain.size(), ":", name.size(), ":", domain, name, overload);
}

}  // namespace

/// Which of a model's functions call which.
class CallGraph {
 public:
  /// Gives it the next number. Fails if an earlier one has the same domain, name and overload.
  bool add_function(const FunctionView& function) {
    functions_.push_back({function});
    const std::string key = function_key(function.domain(), function.name(), function.overload());
    return numbers_.emplace(key, functions_.size() - 1).second;
  }

  /// Does nothing unless the node's operator is one of the functions.
  void add_call(std::size_t caller, const NodeView& node) {
    const auto callee = numbers_.find(function_key(node.domain(), node.op_type(), node.overload()));
    if (callee != numbers_.end()) functions_[caller].calls.push_back({callee->second, node});
  }

  /// Reports each call that closes a cycle, and each chain of calls that is too long.
  void check(Reporter& report) const {
    // A depth-first search with a stack of its own, as a chain may pass through every function.
    struct State {
      std::size_t next_call = 0;
      std::size_t depth = 0;  ///< Of the longest chain from here. Zero until it is reached.
      bool finished = false;
    };
    std::vector<State> states(functions_.size());
    std::vector<std::size_t> chain;
    const auto reach = [&](std::size_t function) {
      states[function].depth = 1;
      chain.push_back(function);
    };

    for (std::size_t root = 0; root < functions_.size(); ++root) {
      if (states[root].depth == 0) reach(root);
      while (!chain.empty()) {
        const Function& function = functions_[chain.back()];
        State& state = states[chain.back()];
        if (state.next_call == function.calls.size()) {
          if (state.depth == max_call_depth + 1) {
            report.error(
                FindingCode::function_limit, {function.view},
                concat("calls from here go more than ", max_call_depth, " functions deep"));
          }
          state.finished = true;
          chain.pop_back();
          continue;
        }
        const Call& call = function.calls[state.next_call];
        if (states[call.callee].depth == 0) {
          reach(call.callee);
          continue;
        }
        ++state.next_call;
        if (states[call.callee].finished) {
          state.depth = std::max(state.depth, states[call.callee].depth + 1);
        } else {
          report.error(FindingCode::recursive_function, {call.node},
                       concat("this call of functions[", call.callee, "] leads back here"));
        }
      }
    }
  }

 private:
  struct Call {
    std::size_t callee;
    View node;
  };
  struct Function {
    View view;
    std::vector<Call> calls{};
  };

  std::unordered_map<std::string, std::size_t, detail::NameHash> numbers_;
  std::vector<Function> functions_;
};

struct FunctionBody {
  struct Declared {
    View default_value{};
    AttributeType type = AttributeType::undefined;
    bool checked = false;
  };

  CallGraph* calls = nullptr;  ///< Null for a function without a model.
  std::size_t number = 0;
  NameTable attribute_names{};
  std::vector<Declared> attributes{};  ///< By the number of the name.
  bool in_default = false;
};

namespace {

constexpr std::size_t max_functions = 10'000;

/// A default that is a graph sees the values in scope where it is first used.
void check_default(Context& context, Body& body, FunctionBody::Declared& declared) {
  const std::optional<AttributeView> value = declared.default_value.as<AttributeView>();
  if (!value || std::exchange(declared.checked, true)) return;
  body.function->in_default = true;
  check_attribute(context, body, *value);
  body.function->in_default = false;

  using enum AttributeType;
  const AttributeType type = value->type();
  if ((type == tensor && !value->has_t()) || (type == graph && !value->has_g()) ||
      (type == sparse_tensor && !value->has_sparse_tensor()) ||
      (type == type_proto && !value->has_tp())) {
    context.report.error(
        FindingCode::bad_attribute_value, {*value},
        concat("the default of attribute ", quote(value->name()), " has no value"));
  }
}

void declare_attributes(Context& context, FunctionBody& own, const FunctionView& function) {
  std::vector<FunctionBody::Declared> repeats;
  const auto declare = [&](std::string_view name, const Site& site,
                           const FunctionBody::Declared& as) {
    const bool is_new = own.attribute_names.is_new(name);
    (is_new ? own.attributes : repeats).push_back(as);
    if (is_new) return;
    context.report.repeated(site, "attribute", name);
  };
  std::size_t index = 0;
  for (const std::string_view name : function.attribute()) {
    declare(name, {function, "attribute", index++}, {});
  }
  for (const AttributeView each : function.attribute_proto()) {
    declare(each.name(), {each, "name"}, {each, each.type()});
  }
  own.attributes.insert(own.attributes.end(), repeats.begin(), repeats.end());
}

void check_function_outputs(Context& context, const Body& body, const FunctionView& function) {
  NameTable names;
  std::size_t index = 0;
  for (const std::string_view output : function.output()) {
    const Site site{function, "output", index++};
    if (!names.is_new(output)) {
      context.report.repeated(site, "output", output);
    } else if (body.scope.find(output) == Scope::Visible::no) {
      context.report.warning(FindingCode::undefined_output, site,
                             concat("output ", quote(output), " is not defined in the function"));
    }
  }
}

void check_function(Context& context, const FunctionView& function, FunctionBody own) {
  if (function.name().empty()) {
    context.report.error(FindingCode::missing_name, {function, "name"}, "the function has no name");
  }
  if (!function.has_domain()) {
    context.report.error(FindingCode::missing_name, {function, "domain"},
                         "the function has no domain");
  }
  Body body{.imports = check_imports(context, function.opset_import()), .function = &own};
  body.scope.enter();
  std::size_t index = 0;
  for (const std::string_view input : function.input()) {
    if (body.scope.define(input) == Scope::Visible::here) {
      context.report.repeated({function, "input", index}, "input", input);
    }
    ++index;
  }
  declare_attributes(context, own, function);
  body.scope.enter();
  check_nodes(context, body, function.node());
  check_function_outputs(context, body, function);
  body.scope.leave();

  for (FunctionBody::Declared& declared : own.attributes) check_default(context, body, declared);
  for (const ValueInfoView value : function.value_info()) check_type(context, value.type());
}

}  // namespace

void note_call(FunctionBody& function, const NodeView& node) {
  if (function.calls != nullptr) function.calls->add_call(function.number, node);
}

void check_reference(Context& context, Body& body, const AttributeView& attribute) {
  const auto report = [&](Severity severity, std::string_view fault) {
    context.report.add(severity, FindingCode::bad_attribute_reference, {attribute, "ref_attr_name"},
                       concat("the reference to ", quote(attribute.ref_attr_name()), " ", fault));
  };
  if (body.function == nullptr) return report(Severity::warning, "is outside any function");
  if (body.function->in_default) return report(Severity::error, "is inside a default value");
  const std::optional<std::size_t> number =
      body.function->attribute_names.find(attribute.ref_attr_name());
  if (!number) return report(Severity::error, "names no attribute of the function");

  FunctionBody::Declared& declared = body.function->attributes[*number];
  check_default(context, body, declared);
  if (declared.type != attribute.type() && declared.type != AttributeType::undefined &&
      attribute.type() != AttributeType::undefined) {
    report(Severity::error, concat("is ", name_of(attribute.type()), ", but the default is ",
                                   name_of(declared.type)));
  }
}

void check_function(Context& context, const FunctionView& function) {
  check_function(context, function, {});
}

void check_functions(Context& context, const ModelView& model) {
  if (model.functions_size() > max_functions) {
    context.report.error(FindingCode::function_limit, {model, "functions"},
                         concat("the model has ", model.functions_size(),
                                " functions, and may have ", max_functions));
  }
  CallGraph calls;
  for (const FunctionView function : model.functions()) {
    if (calls.add_function(function)) continue;
    context.report.repeated({function, "name"}, "function of this domain and overload",
                            function.name());
  }
  std::size_t number = 0;
  for (const FunctionView function : model.functions()) {
    check_function(context, function, {&calls, number++});
  }
  calls.check(context.report);
}

}  // namespace onnxmap::checking
