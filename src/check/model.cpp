#include <cstdint>
#include <utility>

#include "check/rules.hpp"
#include "schema/domains.hpp"

namespace onnxmap::checking {

namespace {

void check_ir_version(Context& context, const ModelView& model) {
  const std::int64_t version = model.ir_version();
  if (version > 0 && version <= newest_ir_version) {
    context.ir_version = version;
    return;
  }
  context.report.error(FindingCode::bad_ir_version, {model, "ir_version"},
                       version == 0 ? "the model has no IR version"
                                    : concat("IR version ", version, " is not one of 1 to ",
                                             newest_ir_version, ", which this release knows"));
}

NameTable check_model_imports(Context& context, const ModelView& model) {
  const bool needed = context.ir_version >= 3;
  if (model.opset_import().empty() == needed) {
    context.report.error(FindingCode::bad_opset_import, {model, "opset_import"},
                         needed ? "the model imports no operator set; the file may be cut short"
                                : "a model cannot import operator sets before IR 3");
  }
  NameTable domains = check_imports(context, model.opset_import());
  // ONNX's checker allows the other name in a model, but not in a function.
  if (model.opset_import().empty() || domains.find(schema::default_domain)) domains.insert("");
  return domains;
}

}  // namespace

NameTable check_imports(Context& context, const List<OperatorSetIdView>& imports) {
  NameTable domains;
  for (const OperatorSetIdView each : imports) {
    if (!domains.is_new(each.domain())) {
      context.report.warning(FindingCode::duplicate_name, {each, "domain"},
                             concat("domain ", quote(each.domain()), " is imported again"));
    }
    if (!std::in_range<std::int32_t>(each.version())) {
      context.report.error(FindingCode::bad_opset_import, {each, "version"},
                           concat("version ", each.version(), " does not fit in 32 bits"));
    }
  }
  return domains;
}

void check_model(Context& context, const ModelView& model) {
  check_ir_version(context, model);
  NameTable keys;
  for (const StringStringEntryView entry : model.metadata_props()) {
    if (keys.is_new(entry.key())) continue;
    context.report.error(FindingCode::duplicate_name, {entry, "key"},
                         concat("the metadata key ", quote(entry.key()), " is used again"));
  }
  Body body{.imports = check_model_imports(context, model)};
  enter_graph(context, body, model.graph(), GraphRole::main);

  context.report.set_lenient(true);
  for (const TrainingInfoView training : model.training_info()) {
    for (const GraphView& graph : {training.initialization(), training.algorithm()}) {
      if (!graph.exists()) continue;
      enter_graph(context, body, graph, GraphRole::training);
      body.scope.leave();
    }
  }
  context.report.set_lenient(context.ir_version < 8);
  check_functions(context, model);
  context.report.set_lenient(false);
}

}  // namespace onnxmap::checking
