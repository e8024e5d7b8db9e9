#include <iostream>

#include "base/try.hpp"
#include "cli/operand.hpp"
#include "cli/progress.hpp"
#include "cli/shared_options.hpp"
#include "cli/verb.hpp"
#include "report/reports.hpp"

namespace onnxmap::cli {

namespace {

const Parameter check_checksums_option{"--checksums",
                                       "Also read data files to verify their checksum entries"};
const Parameter finite_option{"--finite", "Also read all weights, and fail on NaN or infinity"};
const Parameter no_data_files_option{"--no-data-files", "Do not look for data files"};

Result<Exit> run_check(const Arguments& arguments) {
  ProgressBar bar("checking");
  const report::FindingOptions wanted{.format = report_format(arguments),
                                      .check = {.data_files = !arguments.has(no_data_files_option)},
                                      .checksums = arguments.has(check_checksums_option),
                                      .finite = arguments.has(finite_option),
                                      .progress = bar.callback()};
  if (wanted.checksums && !wanted.check.data_files) {
    return Error(ErrorCode::invalid_argument, "--checksums needs the data files");
  }
  if (wanted.finite && !wanted.check.data_files) {
    return Error(ErrorCode::invalid_argument, "--finite needs the data files");
  }
  OpenOptions opening = open_options(arguments);
  opening.release_pages = wanted.finite;
  ONNXMAP_TRY_SET(const Document document,
                  Operand(arguments, file_operand).open_document(message_type(arguments), opening));
  ONNXMAP_TRY_SET(const report::FindingCounts counts,
                  report::print_findings(document, std::cout, wanted));
  return counts.errors == 0 ? Exit::success : Exit::failure;
}

}  // namespace

Verb check_verb() {
  return {.name = "check",
          .summary = "Find every structural fault; operators and shapes are not checked",
          .examples = {"onnxmap check model.onnx", "onnxmap check model.onnx --checksums --json",
                       "onnxmap check model.onnx --finite",
                       "onnxmap check input_0.pb --type TensorProto"},
          .parameters = with_data_options({file_operand, json_option, check_checksums_option,
                                           finite_option, no_data_files_option, type_option}),
          .run = run_check};
}

}  // namespace onnxmap::cli
