#include <iostream>

#include "cli/shared_options.hpp"
#include "cli/verb.hpp"
#include "onnxmap/report.hpp"

namespace onnxmap::cli {

namespace {

Result<Exit> run_info(const Arguments& arguments) {
  const Result<Model> model = Model::open(arguments.text(file_operand), open_options(arguments));
  if (!model) return model.error();
  return exit_for(print_summary(*model, std::cout, {.format = report_format(arguments)}));
}

}  // namespace

Verb info_verb() {
  return {.name = "info",
          .summary = "Summarize versions, inputs, outputs, operators and weights",
          .examples = {"onnxmap info model.onnx", "onnxmap info model.onnx --json"},
          .parameters = with_open_options({file_operand, json_option}),
          .run = run_info};
}

}  // namespace onnxmap::cli
