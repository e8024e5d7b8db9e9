#include "onnxmap/cut.hpp"

#include "base/try.hpp"
#include "cli/verb.hpp"
#include "cli/writing.hpp"

namespace onnxmap::cli {

namespace {

const Parameter input_option = repeatable(
    {"--input", "Start at this value (repeatable; the model's inputs)", ValueKind::text, "NAME"});
const Parameter output_option = repeatable(
    {"--output", "End at this value (repeatable; the model's outputs)", ValueKind::text, "NAME"});
const Parameter value_type_option =
    repeatable({"--value-type", "Give one of those a type, such as FLOAT[n, 8] (repeatable)",
                ValueKind::text, "NAME=TYPE"});

Result<Exit> run_cut(const Arguments& arguments) {
  CutOptions part{arguments.all(input_option), arguments.all(output_option)};
  ONNXMAP_TRY_SET(const auto types, arguments.pairs(value_type_option, true));
  for (const auto& [name, type] : types) part.types[name] = type;
  return run_writing(arguments,
                     [&](const Model& model, const auto& output, RepackOptions& options) {
                       return cut(model, output, part, options);
                     });
}

}  // namespace

Verb cut_verb() {
  return {
      .name = "cut",
      .summary = "Write the part of a model between some of its values",
      .examples =
          {"onnxmap cut model.onnx encoder.onnx --output hidden",
           "onnxmap cut model.onnx head.onnx --input hidden --value-type 'hidden=FLOAT[n, 384]'"},
      .parameters = with_writing_options({input_option, output_option, value_type_option}),
      .run = run_cut};
}

}  // namespace onnxmap::cli
