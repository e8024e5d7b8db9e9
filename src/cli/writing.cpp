#include "cli/writing.hpp"

#include <cstdint>
#include <utility>

#include "base/decimal.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "cli/notices.hpp"
#include "cli/operand.hpp"
#include "cli/progress.hpp"
#include "cli/shared_options.hpp"

namespace onnxmap::cli {

namespace {

const Parameter new_model_operand{"OUT", "The model to write; it may be FILE", ValueKind::file};
const Parameter external_option{"--external", "Move large tensors into this file, beside OUT",
                                ValueKind::text, "NAME"};
const Parameter inline_option{"--inline", "Keep all data in OUT, with every payload aligned"};
const Parameter skeleton_option{"--skeleton", "Write the structure alone, pointing at FILE's data"};
const Parameter align_option{"--align", "Align data to this (4096 external, 64 inline)",
                             ValueKind::size, "N"};
const Parameter set_metadata_option = repeatable(
    {"--set-metadata", "Replace or add an entry (repeatable)", ValueKind::text, "KEY=VALUE"});
const Parameter force_option{"--force", "Write a model of 2 GiB or more, which others cannot open"};
const Parameter overwrite_option{"--overwrite",
                                 "Replace a file that is not OUT's own, or that a model needs"};
const Parameter without_weights_option{"--without-weights",
                                       "Write the structure alone, to share or to look at"};
const Parameter max_data_size_option{"--max-data-size",
                                     "Spread large tensors over numbered files of this size",
                                     ValueKind::size, "SIZE"};
const Parameter deduplicate_option{"--deduplicate", "Store equal tensors once"};
const Parameter weights_option{"--weights",
                               "Swap in a safetensors checkpoint, or another model's weights",
                               ValueKind::file, "FILE"};
const Parameter skip_unmatched_option{"--skip-unmatched",
                                      "Swap in the tensors that match, and only name the rest"};
const Parameter set_dim_option =
    repeatable({"--set-dim", "Fix a named dimension, or one such as x[0] (repeatable)",
                ValueKind::text, "NAME=N"});

Result<DataLayout> layout_asked(const Arguments& arguments) {
  DataLayout asked = DataLayout::keep;
  for (const auto& [flag, layout] :
       {std::pair(&external_option, DataLayout::external),
        std::pair(&inline_option, DataLayout::in_model),
        std::pair(&skeleton_option, DataLayout::skeleton),
        std::pair(&without_weights_option, DataLayout::without_weights)}) {
    if (arguments.has(*flag) && std::exchange(asked, layout) != DataLayout::keep) {
      return Error(ErrorCode::invalid_argument,
                   "give only one of --external, --inline, --skeleton, --without-weights");
    }
  }
  return asked;
}

Result<RepackOptions> repack_options(const Arguments& arguments) {
  RepackOptions options{.data_file = arguments.path(external_option),
                        .align = arguments.number(align_option),
                        .force = arguments.has(force_option),
                        .overwrite = arguments.has(overwrite_option),
                        .max_data_size = arguments.number(max_data_size_option),
                        .deduplicate = arguments.has(deduplicate_option),
                        .skip_unmatched = arguments.has(skip_unmatched_option)};
  ONNXMAP_TRY_SET(options.layout, layout_asked(arguments));
  ONNXMAP_TRY_SET(options.metadata, arguments.pairs(set_metadata_option));
  ONNXMAP_TRY_SET(const auto dims, arguments.pairs(set_dim_option, true));
  for (const auto& [name, text] : dims) {
    const std::optional<std::uint64_t> size = detail::decimal(text);
    if (!size) {
      return Error(ErrorCode::invalid_argument, detail::quote(text) + " is not a dimension's size");
    }
    options.dims[name] = static_cast<std::int64_t>(*size);
  }
  options.on_warning = print_warning;
  return options;
}

}  // namespace

std::vector<Parameter> with_writing_options(const std::vector<Parameter>& own) {
  std::vector<Parameter> all{file_operand, new_model_operand};
  all.insert(all.end(), own.begin(), own.end());
  all.insert(all.end(), {external_option, inline_option, skeleton_option, without_weights_option,
                         max_data_size_option, align_option, deduplicate_option, weights_option,
                         skip_unmatched_option, set_dim_option, set_metadata_option, force_option,
                         overwrite_option});
  return with_data_options(std::move(all));
}

Result<Exit> run_writing(const Arguments& arguments, const WriteModel& write) {
  if (arguments.text(new_model_operand) == "-") {
    return Error(ErrorCode::invalid_argument, "OUT must be a file, not standard output");
  }
  ONNXMAP_TRY_SET(RepackOptions options, repack_options(arguments));
  OpenOptions opening = open_options(arguments);
  opening.release_pages = true;
  ONNXMAP_TRY_SET(const Model model, Operand(arguments, file_operand).open_model(opening));
  if (arguments.has(weights_option)) {
    ONNXMAP_TRY_SET(options.weights, Operand(arguments, weights_option).open_weights(opening));
  }
  ProgressBar bar("writing");
  options.progress = bar.callback();
  return exit_for(write(model, arguments.path(new_model_operand), options));
}

}  // namespace onnxmap::cli
