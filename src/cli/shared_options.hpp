#pragma once

#include <string>
#include <vector>

#include "cli/verb.hpp"
#include "onnxmap/message_type.hpp"
#include "onnxmap/options.hpp"
#include "onnxmap/remote.hpp"
#include "onnxmap/stream.hpp"
#include "report/reports.hpp"

// Parameters that several verbs take, each with the call that reads it.
namespace onnxmap::cli {

extern const Parameter file_operand;

extern const Parameter json_option;
report::Format report_format(const Arguments& arguments);
/// For a verb that also has `--format`: its value, for which `--json` is short. Empty with neither.
Result<std::string> format_name(const Arguments& arguments, const Parameter& format_option);

extern const Parameter max_attribute_option;
extern const Parameter type_option;
MessageType message_type(const Arguments& arguments);

extern const Parameter match_option;
extern const Parameter parameters_option;

/// A verb's own parameters, then those of every verb that opens a file.
std::vector<Parameter> with_open_options(std::vector<Parameter> own);
/// The same, then those of every verb that reads data files.
std::vector<Parameter> with_data_options(std::vector<Parameter> own);
OpenOptions open_options(const Arguments& arguments);
StreamLimits stream_limits(const Arguments& arguments);
/// Headers are for one origin: that of the first URL among the verb's files.
bool withholds_headers(const Arguments& arguments, std::string_view url);
UrlOptions url_options(const Arguments& arguments, std::string_view url);

}  // namespace onnxmap::cli
