#include "onnxmap/repack.hpp"

#include "base/try.hpp"
#include "cli/verb.hpp"
#include "cli/writing.hpp"

namespace onnxmap::cli {

namespace {

const Parameter relocate_option =
    repeatable({"--relocate", "Point at a data file that was renamed (repeatable)", ValueKind::text,
                "OLD=NEW"});

Result<Exit> run_repack(const Arguments& arguments) {
  ONNXMAP_TRY_SET(const auto renamed, arguments.pairs(relocate_option));
  return run_writing(arguments,
                     [&](const Model& model, const auto& output, RepackOptions& options) {
                       for (const auto& [before, after] : renamed) options.relocate[before] = after;
                       return repack(model, output, options);
                     });
}

}  // namespace

Verb repack_verb() {
  return {.name = "repack",
          .summary = "Write a model anew: laid out, split, or with other weights or sizes",
          .examples = {"onnxmap repack model.onnx aligned.onnx --inline",
                       "onnxmap repack model.onnx out/model.onnx --external model.onnx_data",
                       "onnxmap repack model.onnx web/model.onnx --max-data-size 2GB",
                       "onnxmap repack model.onnx tuned.onnx --weights tuned.safetensors",
                       "onnxmap repack model.onnx model.onnx --set-dim batch=1"},
          .parameters = with_writing_options({relocate_option}),
          .run = run_repack};
}

}  // namespace onnxmap::cli
