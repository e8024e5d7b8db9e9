#include "print/json.hpp"
#include "print/wording.hpp"
#include "report/reports.hpp"

namespace onnxmap::report {

using namespace overview;
using namespace printing;

void print_summary_json(const Summary& summary, Output& out) {
  Json<IndentedWriter> json(out);
  const auto pair_as = [&json](std::string_view first, std::string_view second) {
    return [&json, first, second](const auto& pair) {
      json.member(first, pair.first);
      json.member(second, pair.second);
    };
  };
  const auto write_value = [&](const ValueSummary& value) {
    json.member("name", value.name);
    json.member("type", value.type);
  };
  const auto write_totals = [&](const TensorTotals& totals) {
    json.member("tensors", totals.tensors);
    json.member("parameters", totals.parameters);
    json.member("bytes", totals.bytes);
  };

  json.StartObject();
  json.member("file", summary.file);
  json.member("file_bytes", summary.file_bytes);
  json.member("ir_version", summary.ir_version);
  json.objects("opsets", summary.opsets, pair_as("domain", "version"));
  json.member("producer_name", summary.producer_name);
  json.member("producer_version", summary.producer_version);
  json.member("graph_name", summary.graph_name);
  json.member("domain", summary.domain);
  json.member("model_version", summary.model_version);
  json.member("doc_string", summary.doc_string);
  json.objects("inputs", summary.inputs, write_value);
  json.member("initialized_inputs", summary.initialized_inputs);
  json.objects("outputs", summary.outputs, write_value);
  json.member("nodes", summary.nodes);
  json.member("main_graph_nodes", summary.main_graph_nodes);
  json.member("functions", summary.functions);
  json.objects("operators", summary.operators, pair_as("name", "count"));
  write_totals(summary.total);
  json.member("bad_tensors", summary.bad_tensors);
  json.objects("dtypes", summary.types, [&](const auto& entry) {
    json.member("dtype", data_type_text(entry.first));
    write_totals(entry.second);
  });
  json.objects("data_files", summary.data_files, [&](const FileSummary& file) {
    json.member("location", file.location);
    write_totals(file.totals);
    json.member("used_bytes", file.used_bytes);
    json.member("file_bytes", file.file_bytes);
  });
  json.member("constant_lists", summary.constant_lists);
  json.member("constant_list_elements", summary.constant_list_elements);
  json.objects("engine_files", summary.engine_files, [&](const FileSummary& file) {
    json.member("location", file.location);
    json.member("file_bytes", file.file_bytes);
  });
  json.objects("metadata", summary.metadata, pair_as("key", "value"));
  json.EndObject();
  out.put('\n');
}

}  // namespace onnxmap::report
