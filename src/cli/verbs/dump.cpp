#include "onnxmap/dump.hpp"

#include <iostream>
#include <string>

#include "base/try.hpp"
#include "cli/operand.hpp"
#include "cli/shared_options.hpp"
#include "cli/verb.hpp"
#include "views/field_path.hpp"

namespace onnxmap::cli {

namespace {

const Parameter format_option{
    "--format", "Which form to print (text)", ValueKind::text, "text|json", {"text", "json"}};
const Parameter data_option{"--data", "Include the tensor data that lies in FILE"};
const Parameter part_option{"--part", "Print only the message at this field path", ValueKind::text,
                            "PATH"};

Result<Exit> run_dump(const Arguments& arguments) {
  ONNXMAP_TRY_SET(const std::string format, format_name(arguments, format_option));
  DumpOptions form{.format = format == "json" ? DumpFormat::json : DumpFormat::text,
                   .data = arguments.has(data_option),
                   .max_attribute_bytes = arguments.number(max_attribute_option)};
  OpenOptions options = open_options(arguments);
  options.release_pages = form.data;
  ONNXMAP_TRY_SET(const Document document,
                  Operand(arguments, file_operand).open_document(message_type(arguments), options));
  ONNXMAP_TRY_SET(form.part, detail::message_at(document.view(), arguments.text(part_option)));
  return exit_for(dump(document, std::cout, form));
}

}  // namespace

Verb dump_verb() {
  return {.name = "dump",
          .summary = "Print every field, in protobuf's text or JSON form",
          .examples = {"onnxmap dump model.onnx", "onnxmap dump model.onnx --part 'graph.node[3]'",
                       "onnxmap dump input_0.pb --type TensorProto --format json --data"},
          .parameters = with_open_options({file_operand, format_option, json_option, data_option,
                                           part_option, max_attribute_option, type_option}),
          .run = run_dump};
}

}  // namespace onnxmap::cli
