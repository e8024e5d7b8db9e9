#include <iostream>

#include "base/try.hpp"
#include "cli/notices.hpp"
#include "cli/operand.hpp"
#include "cli/progress.hpp"
#include "cli/shared_options.hpp"
#include "cli/verb.hpp"
#include "report/reports.hpp"
#include "report/tensor_row.hpp"

namespace onnxmap::cli {

namespace {

const Parameter hash_option{"--hash", "Add the SHA-256 of the elements, however stored"};
const Parameter stats_option{"--stats",
                             "Add the range, mean, deviation, and counts of zeros, NaN and inf"};
const Parameter sort_option{"--sort", "Order by size, name, min, max, mean, std, zeros, nan or inf",
                            ValueKind::text, "KEY", report::sort_keys()};

Result<Exit> run_tensors(const Arguments& arguments) {
  ProgressBar bar(arguments.has(hash_option) ? "hashing" : "reading");
  Skipped skipped;
  report::PayloadHashes hashes;
  const report::TensorOptions wanted{
      .format = report_format(arguments),
      .filter = extraction::TensorFilter(arguments.all(match_option)),
      .hash = arguments.has(hash_option),
      .statistics =
          arguments.has(stats_option) || report::is_a_statistic(arguments.text(sort_option)),
      .sort_key = arguments.text(sort_option),
      .on_unreadable = skipped.callback(),
      .progress = bar.callback(),
      .streamed_hashes = &hashes,
      .parameters = arguments.has(parameters_option)};
  Operand file(arguments, file_operand);
  const bool reads_values = wanted.statistics || (wanted.parameters && wanted.hash);
  if (!reads_values) file.discard_payloads(wanted.hash ? &hashes : nullptr);
  OpenOptions options = open_options(arguments);
  options.release_pages = wanted.hash || wanted.statistics;
  ONNXMAP_TRY_SET(const Document document, file.open_weights(message_type(arguments), options));
  return skipped.exit_for(
      report::print_tensors(document, file.file_name(document), std::cout, wanted));
}

}  // namespace

Verb tensors_verb() {
  return {
      .name = "tensors",
      .summary = "List every tensor of a model or a safetensors file",
      .examples = {"onnxmap tensors model.onnx --match '*.weight'",
                   "onnxmap tensors model.onnx --parameters --stats",
                   "onnxmap tensors model.onnx --hash --json",
                   "onnxmap tensors model.onnx --stats --sort max",
                   "cat model.onnx | onnxmap tensors - --hash",
                   "onnxmap tensors input_0.pb --type TensorProto"},
      .parameters = with_data_options({file_operand, json_option, parameters_option, hash_option,
                                       stats_option, sort_option, match_option, type_option}),
      .run = run_tensors};
}

}  // namespace onnxmap::cli
