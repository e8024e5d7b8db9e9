#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/operand.hpp"
#include "cli/verb.hpp"
#include "onnxmap/result.hpp"
#include "report/reports.hpp"

// Standard input, pipes and compressed files.
namespace onnxmap::cli {

/// Takes the place of `file_operand` in a verb that can read a stream.
extern const Parameter stream_operand;
/// A verb's parameters, then the limits on a stream.
std::vector<Parameter> with_stream_options(std::vector<Parameter> own);
/// Nothing if the operand can be opened instead.
std::optional<report::Stream> stream_of(const Operand& input, const Arguments& arguments);

/// Fails if a verb that cannot read a stream was given one.
Result<void> require_plain_files(const Verb& verb, const Arguments& arguments);

/// The error for something, such as a verb or an option, that cannot work on a stream.
Error needs_a_plain_file(std::string_view what, const std::string& operand);

}  // namespace onnxmap::cli
