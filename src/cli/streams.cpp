#include "cli/streams.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <memory>
#include <string>
#include <system_error>
#include <utility>

#include "base/try.hpp"
#include "cli/shared_options.hpp"
#include "io/content.hpp"
#include "onnxmap/model.hpp"
#include "platform/path.hpp"
#include "platform/process.hpp"

namespace onnxmap::cli {

namespace {

const Parameter max_record_option{
    "--max-record", "Hold at most this many bytes of a stream (256 MiB)", ValueKind::size, "SIZE"};
const Parameter max_report_option{
    "--max-report", "Gather at most this much from a stream (256 MiB)", ValueKind::size, "SIZE"};
const Parameter max_expansion_option{
    "--max-expansion", "Let compressed input grow N-fold (200; 0 for any)", ValueKind::number, "N"};
const Parameter max_stream_option{"--max-stream", "Refuse a stream of more bytes (1 TiB)",
                                  ValueKind::size, "SIZE"};

Result<void> push_all(const std::shared_ptr<ByteSource>& source, StreamReader& reader) {
  const auto named = [&](const Error& error) {
    return Error(error.code(), error.reason(), {source->name()});
  };
  const Result<io::Content> content = io::Content::of(source);
  if (!content) return named(content.error());
  Result<void> pushed;
  const Result<void> read =
      content->visit(0, content->size(), [&](Bytes part) { return pushed = reader.push(part); });
  return read || !pushed ? pushed : named(read.error());
}

/// The stream reader takes data files from memory or from a folder.
Resolver holding_data_files(std::shared_ptr<ByteSource> model, std::uint64_t most_bytes) {
  return [model = std::move(model),
          left = most_bytes](std::string_view location) mutable -> Result<Memory> {
    ONNXMAP_TRY_SET(const std::shared_ptr<ByteSource> file, model->open_data_file(location));
    if (file->size() > std::min<std::uint64_t>(left, std::numeric_limits<std::size_t>::max())) {
      return Error(ErrorCode::limit_exceeded,
                   "the data files of a streamed URL are held in memory, and these pass the limit "
                   "on structure (--max-structure-bytes); download the files first");
    }
    const auto bytes =
        std::make_shared<std::vector<std::byte>>(static_cast<std::size_t>(file->size()));
    const ReadRequest all{0, *bytes};
    ONNXMAP_TRY(file->read({&all, 1}));
    left -= bytes->size();
    return Memory{*bytes, bytes};
  };
}

void feed_from(report::Stream& stream, const std::shared_ptr<ByteSource>& source) {
  stream.options.name = source->name();
  stream.feed = [source](StreamReader& reader) { return push_all(source, reader); };
  OpenOptions& open = stream.options.open;
  if (!open.external.base_folder.empty()) return;
  open.external.resolver = holding_data_files(source, open.limits.max_structure_bytes);
}

std::string why_not_plain(const std::string& operand) {
  std::error_code unknown;
  if (operand == "-" || !std::filesystem::is_regular_file(platform::path_from(operand), unknown)) {
    return "this is a pipe or a device, so save it to a file first";
  }
  const Result<Model> model = Model::open(platform::path_from(operand));
  return model ? "this one is compressed, so decompress it first" : model.error().reason();
}

}  // namespace

const Parameter stream_operand{
    "FILE", "The model: a file, plain or compressed, a URL, a pipe, or -", ValueKind::file};

std::vector<Parameter> with_stream_options(std::vector<Parameter> own) {
  own.insert(own.end(),
             {max_record_option, max_report_option, max_expansion_option, max_stream_option});
  return own;
}

std::optional<report::Stream> stream_of(const Operand& input, const Arguments& arguments) {
  if (!input.can_only_be_streamed()) return std::nullopt;
  const std::string& operand = input.text();
  report::Stream stream{
      operand == "-" ? StreamInput(platform::standard_input)
                     : StreamInput(platform::path_from(operand)),
      {.message_type = message_type(arguments), .name = operand, .open = open_options(arguments)}};
  if (const std::shared_ptr<ByteSource> source = input.take_source()) feed_from(stream, source);
  StreamLimits& limits = stream.options.limits;
  limits.max_record = arguments.number(max_record_option).value_or(limits.max_record);
  limits.max_expansion = arguments.number(max_expansion_option).value_or(limits.max_expansion);
  limits.max_stream = arguments.number(max_stream_option).value_or(limits.max_stream);
  stream.max_report = arguments.number(max_report_option).value_or(stream.max_report);
  return stream;
}

Result<void> require_plain_files(const Verb& verb, const Arguments& arguments) {
  if (std::ranges::count(verb.parameters, max_stream_option.name, &Parameter::name) != 0) return {};
  for (const Parameter& parameter : verb.parameters) {
    const std::string operand = arguments.text(parameter);
    if (!parameter.is_operand() || parameter.kind != ValueKind::file) continue;
    if (parameter.repeatable) continue;  // The verb answers for each of them.
    // Opening a URL will say what is wrong with it.
    if (parameter.name == "OUT" || is_url(operand)) continue;
    if (!Operand(arguments, parameter).can_only_be_streamed()) continue;
    return needs_a_plain_file(verb.name, operand);
  }
  return {};
}

Error needs_a_plain_file(std::string_view what, const std::string& operand) {
  const bool is_remote = is_url(operand);
  return {ErrorCode::not_a_regular_file,
          std::string(what) + " needs a plain file; " +
              (is_remote ? "this one is compressed, so download and decompress it first"
                         : why_not_plain(operand)),
          {is_remote ? detail::name_of_url(operand) : operand}};
}

}  // namespace onnxmap::cli
