#include "onnxmap/extract.hpp"

#include "base/try.hpp"
#include "cli/notices.hpp"
#include "cli/operand.hpp"
#include "cli/progress.hpp"
#include "cli/shared_options.hpp"
#include "cli/verb.hpp"

namespace onnxmap::cli {

namespace {

const Parameter export_operand{"OUT", "A name that ends in .safetensors, .npy or .bin",
                               ValueKind::file};
const Parameter skip_option{"--skip-unsupported", "Name and leave out what OUT cannot hold"};
const Parameter max_dense_bytes_option{"--max-dense-bytes",
                                       "Refuse sparse tensors that are larger when dense (4 GiB)",
                                       ValueKind::size, "SIZE"};

Result<Exit> run_extract(const Arguments& arguments) {
  OpenOptions opening = open_options(arguments);
  opening.release_pages = true;
  Limits& limits = opening.limits;
  limits.max_dense_bytes =
      arguments.number(max_dense_bytes_option).value_or(limits.max_dense_bytes);
  ONNXMAP_TRY_SET(const Document document,
                  Operand(arguments, file_operand).open_document(message_type(arguments), opening));

  ProgressBar bar("writing");
  ExtractOptions options{.progress = bar.callback(),
                         .match = arguments.all(match_option),
                         .parameters = arguments.has(parameters_option),
                         .on_warning = print_warning};
  if (arguments.has(skip_option)) {
    options.on_skip = [](const Error& reason) { print_error(reason, "skipped: "); };
  }
  return exit_for(extract(document, arguments.path(export_operand), options));
}

}  // namespace

Verb extract_verb() {
  return {.name = "extract",
          .summary = "Write tensors as .safetensors, or one as .npy or .bin",
          .examples = {"onnxmap extract model.onnx weights.safetensors --match '*.weight'",
                       "onnxmap extract model.onnx checkpoint.safetensors --parameters",
                       "onnxmap extract input_0.pb input.npy --type TensorProto"},
          .parameters =
              with_data_options({file_operand, export_operand, match_option, parameters_option,
                                 skip_option, type_option, max_dense_bytes_option}),
          .run = run_extract};
}

}  // namespace onnxmap::cli
