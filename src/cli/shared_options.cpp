#include "cli/shared_options.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include "onnxmap/reflection.hpp"
#include "platform/path.hpp"

namespace onnxmap::cli {

namespace {

const Parameter max_nesting_option{"--max-nesting", "Refuse deeper messages (100; at most 1000)",
                                   ValueKind::number, "N"};
const Parameter no_map_option{"--no-map", "Read files into memory instead of mapping them"};
const Parameter by_ranges_option{"--by-ranges",
                                 "Read only the parts of files that are needed, mapping none"};
const Parameter max_structure_option{"--max-structure-bytes",
                                     "Hold at most this much of a model read by ranges (1 GiB)",
                                     ValueKind::size, "SIZE"};
const Parameter max_record_option{
    "--max-record", "Hold at most this many bytes of a stream (256 MiB)", ValueKind::size, "SIZE"};
const Parameter max_expansion_option{
    "--max-expansion", "Let compressed input grow N-fold (200; 0 for any)", ValueKind::number, "N"};
const Parameter max_stream_option{"--max-stream", "Refuse a stream of more bytes (1 TiB)",
                                  ValueKind::size, "SIZE"};
const Parameter header_option =
    repeatable({"--header", "Send this to the first URL's server (repeatable)", ValueKind::text,
                "'NAME: VALUE'"});
const Parameter timeout_option{"--timeout", "Take a server's silence this long for a stall (10)",
                               ValueKind::number, "SECONDS"};
const Parameter retries_option{"--retries", "Repeat a request that failed this often (4)",
                               ValueKind::number, "N"};
const Parameter max_download_option{"--max-download-bytes",
                                    "Download at most this much from a plain server (16 GiB)",
                                    ValueKind::size, "SIZE"};
const Parameter base_folder_option{
    "--base-folder", "Look for data files here, not beside the model", ValueKind::folder, "DIR"};
const Parameter allow_root_option =
    repeatable({"--allow-root", "Let data files lie in this folder too (repeatable)",
                ValueKind::folder, "DIR"});
const Parameter strict_links_option{"--strict-links", "Refuse data files behind any kind of link"};
const Parameter max_mappings_option{"--max-mappings", "Map at most this many data files at once",
                                    ValueKind::number, "N"};

std::uint32_t at_most_32_bits(std::uint64_t number) {
  return static_cast<std::uint32_t>(
      std::min<std::uint64_t>(number, std::numeric_limits<std::uint32_t>::max()));
}

std::vector<std::string> message_names() {
  std::vector<std::string> names;
  for (const MessageType type : message_types()) names.emplace_back(name_of(type));
  return names;
}

}  // namespace

const Parameter file_operand{"FILE", "The model: a file, plain or compressed, a URL, a pipe, or -",
                             ValueKind::file};
const Parameter json_option{"--json", "Print JSON"};
const Parameter max_attribute_option{"--max-attribute-bytes",
                                     "Leave out the text or list of a larger attribute",
                                     ValueKind::size, "SIZE"};
const Parameter type_option{"--type", "Read another message than a model, such as TensorProto",
                            ValueKind::text, "NAME", message_names()};
const Parameter match_option =
    repeatable({"--match", "Only tensors with such a name, or this field path (repeatable)",
                ValueKind::text, "GLOB"});
const Parameter parameters_option{"--parameters",
                                  "Take weights as their checkpoint names and shapes them"};

report::Format report_format(const Arguments& arguments) {
  return arguments.has(json_option) ? report::Format::json : report::Format::text;
}

Result<std::string> format_name(const Arguments& arguments, const Parameter& format_option) {
  std::string name = arguments.text(format_option);
  if (!arguments.has(json_option)) return name;
  if (name.empty() || name == "json") return std::string("json");
  return Error(ErrorCode::invalid_argument, "--json and --format ask for different things");
}

MessageType message_type(const Arguments& arguments) {
  return find_message_type(arguments.text(type_option)).value_or(MessageType::model);
}

std::vector<Parameter> with_open_options(std::vector<Parameter> own) {
  own.insert(own.end(), {max_nesting_option, no_map_option, by_ranges_option, max_structure_option,
                         max_record_option, max_expansion_option, max_stream_option, header_option,
                         timeout_option, retries_option, max_download_option});
  return own;
}

std::vector<Parameter> with_data_options(std::vector<Parameter> own) {
  own.insert(own.end(),
             {base_folder_option, allow_root_option, strict_links_option, max_mappings_option});
  return with_open_options(std::move(own));
}

OpenOptions open_options(const Arguments& arguments) {
  OpenOptions options;
  if (arguments.has(no_map_option)) options.loading = Loading::read;
  if (arguments.has(by_ranges_option)) options.loading = Loading::ranges;
  options.limits.max_structure_bytes =
      arguments.number(max_structure_option).value_or(options.limits.max_structure_bytes);
  if (const auto levels = arguments.number(max_nesting_option)) {
    options.limits.max_nesting = at_most_32_bits(*levels);
  }
  options.limits.max_mappings = arguments.number(max_mappings_option);
  options.external.base_folder = arguments.path(base_folder_option);
  for (const std::string& root : arguments.all(allow_root_option)) {
    options.external.allowed_roots.push_back(platform::path_from(root));
  }
  if (arguments.has(strict_links_option)) options.external.links = Links::strict;
  return options;
}

StreamLimits stream_limits(const Arguments& arguments) {
  const StreamLimits usual;
  return {.max_record = arguments.number(max_record_option).value_or(usual.max_record),
          .max_stream = arguments.number(max_stream_option).value_or(usual.max_stream),
          .max_expansion = arguments.number(max_expansion_option).value_or(usual.max_expansion)};
}

bool withholds_headers(const Arguments& arguments, std::string_view url) {
  const auto first = std::ranges::find_if(arguments.files(), is_url);
  return arguments.has(header_option) && first != arguments.files().end() && *first != url &&
         !detail::is_same_origin(*first, url);
}

UrlOptions url_options(const Arguments& arguments, std::string_view url) {
  UrlOptions options;
  if (!withholds_headers(arguments, url)) options.headers = arguments.all(header_option);
  options.max_download_bytes =
      arguments.number(max_download_option).value_or(options.max_download_bytes);
  if (const auto seconds = arguments.number(timeout_option)) {
    options.timeout = std::chrono::seconds(at_most_32_bits(*seconds));
  }
  options.retries = at_most_32_bits(arguments.number(retries_option).value_or(options.retries));
  return options;
}

}  // namespace onnxmap::cli
