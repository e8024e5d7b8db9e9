#include "onnxmap/nodes.hpp"

#include <iostream>
#include <string>

#include "base/try.hpp"
#include "cli/operand.hpp"
#include "cli/shared_options.hpp"
#include "cli/verb.hpp"
#include "platform/path.hpp"
#include "report/reports.hpp"

namespace onnxmap::cli {

namespace {

const Parameter nodes_format_option{
    "--format", "text, json or dot", ValueKind::text, "FORMAT", {"text", "json", "dot"}};
const Parameter op_option =
    repeatable({"--op", "Only nodes with such an operator (repeatable)", ValueKind::text, "GLOB"});
const Parameter node_name_option =
    repeatable({"--match", "Only nodes with such a name (repeatable)", ValueKind::text, "GLOB"});

Result<Exit> run_nodes(const Arguments& arguments) {
  ONNXMAP_TRY_SET(const std::string format, format_name(arguments, nodes_format_option));
  const report::NodeOptions wanted{
      .format = format == "json" ? report::Format::json : report::Format::text,
      .filter = {arguments.all(op_option), arguments.all(node_name_option)},
      .max_attribute_bytes = arguments.number(max_attribute_option)};
  Operand file(arguments, file_operand);
  file.discard_payloads();
  ONNXMAP_TRY_SET(const Model model, file.open_model(open_options(arguments)));
  ONNXMAP_TRY(format == "dot" ? write_dot(model, std::cout, wanted.filter)
                              : report::print_nodes(model, std::cout, wanted));
  const bool takes_all = wanted.filter.op.empty() && wanted.filter.match.empty();
  if (takes_all || !find_nodes(model, wanted.filter).empty()) return Exit::success;
  return Error(ErrorCode::unknown_name,
               "no node was chosen; check the operators and names asked for",
               {platform::path_text(model.path())});
}

}  // namespace

Verb nodes_verb() {
  return {.name = "nodes",
          .summary = "List every node, with subgraphs indented, or draw the graph",
          .examples = {"onnxmap nodes model.onnx", "onnxmap nodes model.onnx --json",
                       "onnxmap nodes model.onnx --op 'Conv*' --match '/encoder/*'",
                       "onnxmap nodes model.onnx --format dot | dot -Tsvg > model.svg"},
          .parameters = with_open_options({file_operand, json_option, nodes_format_option,
                                           op_option, node_name_option, max_attribute_option}),
          .run = run_nodes};
}

}  // namespace onnxmap::cli
