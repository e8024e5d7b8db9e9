#include <iostream>

#include "cli/shared_options.hpp"
#include "cli/verb.hpp"
#include "onnxmap/report.hpp"

namespace onnxmap::cli {

namespace {

Result<Exit> run_nodes(const Arguments& arguments) {
  const Result<Model> model = Model::open(arguments.text(file_operand), open_options(arguments));
  if (!model) return model.error();
  return exit_for(print_nodes(*model, std::cout, {.format = report_format(arguments)}));
}

}  // namespace

Verb nodes_verb() {
  return {.name = "nodes",
          .summary = "List every node, with subgraphs indented",
          .examples = {"onnxmap nodes model.onnx", "onnxmap nodes model.onnx --json"},
          .parameters = with_open_options({file_operand, json_option}),
          .run = run_nodes};
}

}  // namespace onnxmap::cli
