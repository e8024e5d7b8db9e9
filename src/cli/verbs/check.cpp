#include <iostream>
#include <string>

#include "base/secrets.hpp"
#include "base/try.hpp"
#include "cli/notices.hpp"
#include "cli/operand.hpp"
#include "cli/progress.hpp"
#include "cli/shared_options.hpp"
#include "cli/verb.hpp"
#include "report/reports.hpp"

namespace onnxmap::cli {

namespace {

const Parameter files_operand =
    repeatable({"FILE", "One model or several: files, URLs or pipes", ValueKind::file});
const Parameter check_checksums_option{"--checksums",
                                       "Also read data files to verify their checksum entries"};
const Parameter finite_option{"--finite", "Also read all weights, and fail on NaN or infinity"};
const Parameter no_data_files_option{"--no-data-files", "Do not look for data files"};

Result<Document> open_to_check(const Arguments& arguments, const std::string& text) {
  OpenOptions opening = open_options(arguments);
  opening.release_pages = arguments.has(finite_option);
  return Operand(arguments, text).open_document(message_type(arguments), opening);
}

Result<Exit> run_check(const Arguments& arguments) {
  report::FindingOptions wanted{.format = report_format(arguments),
                                .check = {.data_files = !arguments.has(no_data_files_option)},
                                .checksums = arguments.has(check_checksums_option),
                                .finite = arguments.has(finite_option)};
  if (wanted.checksums && !wanted.check.data_files) {
    return Error(ErrorCode::invalid_argument, "--checksums needs the data files");
  }
  if (wanted.finite && !wanted.check.data_files) {
    return Error(ErrorCode::invalid_argument, "--finite needs the data files");
  }
  const auto files = arguments.all(files_operand);
  const bool as_array = files.size() > 1 && wanted.format == report::Format::json;
  Exit exit = Exit::success;
  for (const std::string& text : files) {
    const Result<Document> document = open_to_check(arguments, text);
    if (!document) {
      // A wrong option shows with the first file, before anything is printed.
      const bool is_misuse = document.error().code() == ErrorCode::invalid_argument;
      if (is_misuse && &text == &files.front()) return document.error();
      print_error(document.error());
    }
    ProgressBar bar("checking");
    wanted.progress = bar.callback();
    if (files.size() > 1) wanted.file = detail::fit_to_show(text);
    if (as_array) std::cout << (&text == &files.front() ? '[' : ',');
    ONNXMAP_TRY_SET(const report::FindingCounts counts,
                    report::print_findings(document, std::cout, wanted));
    if (counts.errors != 0) exit = Exit::failure;
  }
  if (as_array) std::cout << "]\n";
  return exit;
}

}  // namespace

Verb check_verb() {
  return {
      .name = "check",
      .summary = "Find every structural fault; operators and shapes are not checked",
      .examples = {"onnxmap check model.onnx", "onnxmap check model.onnx --checksums --json",
                   "onnxmap check *.onnx --finite", "onnxmap check input_0.pb --type TensorProto"},
      .parameters = with_data_options({files_operand, json_option, check_checksums_option,
                                       finite_option, no_data_files_option, type_option}),
      .run = run_check};
}

}  // namespace onnxmap::cli
