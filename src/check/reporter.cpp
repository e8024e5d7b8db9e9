#include "check/reporter.hpp"

#include <utility>

#include "views/field_path.hpp"

namespace onnxmap {

std::string_view name_of(FindingCode code) noexcept {
  switch (code) {
    case FindingCode::damaged: return "damaged";
    case FindingCode::invalid_text: return "invalid_text";
    case FindingCode::more_findings: return "more_findings";
    case FindingCode::too_large: return "too_large";
    case FindingCode::bad_ir_version: return "bad_ir_version";
    case FindingCode::bad_opset_import: return "bad_opset_import";
    case FindingCode::domain_not_imported: return "domain_not_imported";
    case FindingCode::missing_name: return "missing_name";
    case FindingCode::duplicate_name: return "duplicate_name";
    case FindingCode::shadowed_name: return "shadowed_name";
    case FindingCode::undefined_input: return "undefined_input";
    case FindingCode::redefined_value: return "redefined_value";
    case FindingCode::undefined_output: return "undefined_output";
    case FindingCode::initializer_not_input: return "initializer_not_input";
    case FindingCode::incomplete_type: return "incomplete_type";
    case FindingCode::bad_data_type: return "bad_data_type";
    case FindingCode::data_type_too_new: return "data_type_too_new";
    case FindingCode::missing_op_type: return "missing_op_type";
    case FindingCode::unconnected_node: return "unconnected_node";
    case FindingCode::missing_attribute_type: return "missing_attribute_type";
    case FindingCode::bad_attribute_value: return "bad_attribute_value";
    case FindingCode::bad_attribute_reference: return "bad_attribute_reference";
    case FindingCode::bad_shape: return "bad_shape";
    case FindingCode::bad_segment: return "bad_segment";
    case FindingCode::wrong_data_field: return "wrong_data_field";
    case FindingCode::size_mismatch: return "size_mismatch";
    case FindingCode::value_out_of_range: return "value_out_of_range";
    case FindingCode::bad_sparse_index: return "bad_sparse_index";
    case FindingCode::not_finite: return "not_finite";
    case FindingCode::values_not_checked: return "values_not_checked";
    case FindingCode::bad_external_data: return "bad_external_data";
    case FindingCode::forbidden_location: return "forbidden_location";
    case FindingCode::unreadable_data_file: return "unreadable_data_file";
    case FindingCode::data_file_too_short: return "data_file_too_short";
    case FindingCode::checksum_mismatch: return "checksum_mismatch";
    case FindingCode::recursive_function: return "recursive_function";
    case FindingCode::function_limit: return "function_limit";
    case FindingCode::bad_container: return "bad_container";
  }
  return "";
}

std::string_view name_of(Severity severity) noexcept {
  return severity == Severity::error ? "error" : "warning";
}

namespace checking {

namespace {

FindingCode finding_code_for(ErrorCode code) noexcept {
  switch (code) {
    case ErrorCode::malformed: return FindingCode::damaged;
    case ErrorCode::unknown_data_type: return FindingCode::bad_data_type;
    case ErrorCode::type_mismatch: return FindingCode::wrong_data_field;
    case ErrorCode::bad_shape: return FindingCode::bad_shape;
    case ErrorCode::size_mismatch: return FindingCode::size_mismatch;
    case ErrorCode::bad_segment: return FindingCode::bad_segment;
    case ErrorCode::bad_sparse_index: return FindingCode::bad_sparse_index;
    case ErrorCode::bad_external_data: return FindingCode::bad_external_data;
    case ErrorCode::forbidden_location: return FindingCode::forbidden_location;
    case ErrorCode::truncated: return FindingCode::data_file_too_short;
    default: return FindingCode::unreadable_data_file;
  }
}

}  // namespace

void Reporter::add(Severity severity, FindingCode code, const Site& site, std::string message) {
  // One message often has many findings in a row.
  if (site.message != last_message_) {
    last_message_ = site.message;
    last_path_ = site.message.field_path();
  }
  std::string path = last_path_;
  if (!site.field.empty()) detail::extend_path(path, site.field, site.index);
  (*handle_)({lenient_ ? Severity::warning : severity, code, std::move(path), std::move(message)});
}

bool Reporter::fail(const Error& error) {
  const FindingCode code = finding_code_for(error.code());
  if (code == FindingCode::damaged) {
    damage(error);
  } else {
    (*handle_)(
        {lenient_ ? Severity::warning : Severity::error, code, error.field_path(), error.reason()});
  }
  return false;
}

void Reporter::damage(const Error& error) {
  saw_damage_ = true;
  (*handle_)({Severity::error, FindingCode::damaged, error.field_path(),
              detail::concat(error.reason(), " (at byte ", error.offset().value_or(0), ")")});
}

}  // namespace checking

}  // namespace onnxmap
