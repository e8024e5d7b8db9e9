#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "check/calls.hpp"
#include "check/rules.hpp"

namespace onnxmap::checking {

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
    context.report.error(FindingCode::duplicate_name, site,
                         concat("another attribute is named ", quote(name)));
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
      context.report.error(FindingCode::duplicate_name, site,
                           concat("another output is named ", quote(output)));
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
      context.report.error(FindingCode::duplicate_name, {function, "input", index},
                           concat("another input is named ", quote(input)));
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
    context.report.error(
        FindingCode::duplicate_name, {function, "name"},
        concat("another function of this domain and overload is named ", quote(function.name())));
  }
  std::size_t number = 0;
  for (const FunctionView function : model.functions()) {
    check_function(context, function, {&calls, number++});
  }
  calls.check(context.report);
}

}  // namespace onnxmap::checking
