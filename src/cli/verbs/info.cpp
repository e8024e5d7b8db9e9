#include <iostream>
#include <optional>
#include <string>

#include "base/try.hpp"
#include "cli/notices.hpp"
#include "cli/operand.hpp"
#include "cli/progress.hpp"
#include "cli/shared_options.hpp"
#include "cli/verb.hpp"
#include "onnxmap/html.hpp"
#include "report/reports.hpp"

namespace onnxmap::cli {

namespace {

const Parameter html_option{"--html", "Write a page with a treemap and a table of tensors instead",
                            ValueKind::file, "OUT"};
const Parameter page_stats_option{
    "--stats", "Read all weights, and add statistics and histograms to the page"};

Result<Exit> save_page(const Arguments& arguments) {
  if (arguments.has(json_option)) {
    return Error(ErrorCode::invalid_argument, "--json and --html ask for different things");
  }
  const std::string output = arguments.text(html_option);
  if (output.empty() || output == "-" || is_url(output)) {
    return Error(ErrorCode::invalid_argument, "--html needs the name of a file");
  }
  Operand file(arguments, file_operand);
  if (!arguments.has(page_stats_option)) file.discard_payloads();
  OpenOptions opening = open_options(arguments);
  opening.release_pages = true;
  ONNXMAP_TRY_SET(const Model model, file.open_model(opening));
  ProgressBar bar("reading");
  Skipped skipped;
  return skipped.exit_for(save_html(model, arguments.path(html_option),
                                    {.statistics = arguments.has(page_stats_option),
                                     .on_skip = skipped.callback(),
                                     .progress = bar.callback(),
                                     .on_warning = print_warning}));
}

Result<Exit> run_info(const Arguments& arguments) {
  if (arguments.has(html_option)) return save_page(arguments);
  if (arguments.has(page_stats_option)) {
    return Error(ErrorCode::invalid_argument,
                 "--stats needs --html here; or use 'tensors --stats'");
  }
  Operand file(arguments, file_operand);
  file.discard_payloads();
  ONNXMAP_TRY_SET(const Model model, file.open_model(open_options(arguments)));
  overview::Summary summary = overview::summarize(model, overview::FileSizes::look_up);
  if (const std::optional<Error> damage = model.damage()) return *damage;
  ONNXMAP_TRY(overview::require_complete(summary));
  summary.file = file.file_name(model);
  printing::Output out(std::cout);
  (arguments.has(json_option) ? report::print_summary_json : report::print_summary_text)(summary,
                                                                                         out);
  return exit_for(out.finish());
}

}  // namespace

Verb info_verb() {
  return {
      .name = "info",
      .summary = "Summarize versions, inputs, outputs, operators and weights",
      .examples = {"onnxmap info model.onnx", "onnxmap info model.onnx --json",
                   "onnxmap info model.onnx.zst",
                   "onnxmap info model.onnx --html model.html --stats"},
      .parameters = with_data_options({file_operand, json_option, html_option, page_stats_option}),
      .run = run_info};
}

}  // namespace onnxmap::cli
