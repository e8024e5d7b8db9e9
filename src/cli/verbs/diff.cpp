#include "onnxmap/diff.hpp"

#include <iostream>
#include <locale>
#include <sstream>
#include <vector>

#include "base/try.hpp"
#include "cli/notices.hpp"
#include "cli/operand.hpp"
#include "cli/progress.hpp"
#include "cli/shared_options.hpp"
#include "cli/verb.hpp"
#include "onnxmap/escape.hpp"

namespace onnxmap::cli {

namespace {

const Parameter before_operand{"A", "The model or safetensors file before", ValueKind::file};
const Parameter after_operand{"B", "The one after", ValueKind::file};
const Parameter atol_option{"--atol", "Let elements differ by this much", ValueKind::text, "X"};
const Parameter rtol_option{"--rtol", "And by this much more for each unit of B's magnitude",
                            ValueKind::text, "X"};
const Parameter weights_only_option{"--weights-only",
                                    "Compare only the parameters, and list the worst first"};

/// Zero if it was not given.
Result<double> bound_from(const Arguments& arguments, const Parameter& option) {
  if (!arguments.has(option)) return 0.0;
  std::istringstream text(arguments.text(option));
  text.imbue(std::locale::classic());
  double bound = 0;
  if (text >> bound && text.eof() && bound >= 0) return bound;
  return Error(ErrorCode::invalid_argument, std::string(option.name) + ": '" + escape(text.str()) +
                                                "' is not a number of zero or more");
}

Result<Exit> run_diff(const Arguments& arguments) {
  DiffOptions options{.weights_only = arguments.has(weights_only_option)};
  ONNXMAP_TRY_SET(const double absolute, bound_from(arguments, atol_option));
  ONNXMAP_TRY_SET(const double relative, bound_from(arguments, rtol_option));
  if (arguments.has(atol_option) || arguments.has(rtol_option)) {
    options.tolerance = Tolerance{absolute, relative};
  }
  OpenOptions opening = open_options(arguments);
  opening.release_pages = true;
  const MessageType type = message_type(arguments);
  ONNXMAP_TRY_SET(const Document before,
                  Operand(arguments, before_operand).open_weights(type, opening));
  ONNXMAP_TRY_SET(const Document after,
                  Operand(arguments, after_operand).open_weights(type, opening));

  ProgressBar bar("comparing");
  options.progress = bar.callback();
  Skipped skipped;
  options.on_skip = skipped.callback();
  ONNXMAP_TRY_SET(const std::vector<Difference> found, diff(before, after, options));
  ONNXMAP_TRY(report::print_differences(found, std::cout, report_format(arguments)));
  if (skipped.any()) return Exit::trouble;
  return found.empty() ? Exit::success : Exit::failure;
}

}  // namespace

Verb diff_verb() {
  return {.name = "diff",
          .summary = "Show what differs between two models, whatever their layout",
          .examples = {"onnxmap diff model.onnx tuned.onnx",
                       "onnxmap diff model.onnx half.onnx --weights-only --atol 1e-3",
                       "onnxmap diff model.onnx model.safetensors",
                       "onnxmap diff want.pb got.pb --type TensorProto --json"},
          .parameters = with_data_options({before_operand, after_operand, json_option, atol_option,
                                           rtol_option, weights_only_option, type_option}),
          .run = run_diff,
          .on_error = Exit::trouble};
}

}  // namespace onnxmap::cli
