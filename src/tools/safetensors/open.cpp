#include <array>
#include <span>
#include <string>
#include <utility>

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "onnxmap/elements.hpp"
#include "onnxmap/safetensors.hpp"
#include "onnxmap/version.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "platform/path.hpp"
#include "safetensors/header.hpp"
#include "schema/encoder.hpp"

namespace onnxmap {

namespace safetensors {

namespace {

/// The header's length comes first, in this many bytes.
constexpr std::size_t length_size = 8;
constexpr std::uint64_t longest_header = 100'000'000;

Result<std::string> read_header_text(const detail::DataFile& file) {
  using detail::concat;
  const std::uint64_t size = file.content.size();
  if (size == 0) return Error(ErrorCode::empty_file, "the file is empty");
  std::array<std::byte, length_size + 1> start{};
  if (size >= start.size()) ONNXMAP_TRY(file.content.read(0, start));
  if (detail::facts_of(file).is_lfs_pointer) {
    return Error(ErrorCode::lfs_pointer, "this is a Git LFS pointer; run 'git lfs pull'");
  }
  const auto length = detail::load_element<std::uint64_t>(start.data(), 0);
  if (start.back() != std::byte{'{'} || length >> 32U != 0) {
    return Error(ErrorCode::wrong_format,
                 "this is no safetensors file, which starts with a length and a JSON object");
  }
  if (length > longest_header) {
    return Error(ErrorCode::limit_exceeded, concat("the safetensors header takes ", length,
                                                   " bytes, and the limit is ", longest_header));
  }
  if (length > size - length_size) {
    return Error(ErrorCode::truncated,
                 concat("the safetensors header takes ", length, " bytes, but the file has only ",
                        size, "; download or copy it again"));
  }
  std::string text(detail::held_size(length), '\0');
  ONNXMAP_TRY(file.content.read(length_size, std::as_writable_bytes(std::span(text))));
  return text;
}

std::string encode_model(const Header& header, std::string_view location,
                         std::uint64_t data_start) {
  using schema::Encoder;
  Encoder graph(MessageType::graph);
  graph.add("name", "weights");
  for (const Entry& entry : header.tensors) {
    Encoder tensor(MessageType::tensor);
    for (const std::uint64_t dim : entry.shape) tensor.add("dims", dim);
    tensor.add("data_type", entry.type)
        .add("name", entry.name)
        .add("external_data", "location", location)
        .add("external_data", "offset", std::to_string(data_start + entry.offsets[0]))
        .add("external_data", "length", std::to_string(entry.offsets[1] - entry.offsets[0]))
        .add("data_location", DataLocation::external);
    graph.add("initializer", tensor.bytes);
  }
  Encoder model(MessageType::model);
  model.add("ir_version", newest_ir_version)
      .add("producer_name", "onnxmap")
      .add("graph", graph.bytes);
  for (const auto& [key, value] : header.metadata) model.add("metadata_props", key, value);
  return std::move(model.bytes);
}

/// The encoded model, under the name of the file that it describes.
class Description final : public ByteSource {
 public:
  Description(std::string bytes, std::string name)
      : bytes_(std::make_shared<std::string>(std::move(bytes))), name_(std::move(name)) {}

  std::uint64_t size() const override { return bytes_->size(); }
  std::string name() const override { return name_; }
  std::optional<Memory> map() override { return memory(); }
  Result<std::uint64_t> read(std::span<const ReadRequest> requests) override {
    return memory_source(memory())->read(requests);
  }

 private:
  Memory memory() const { return {std::as_bytes(std::span(*bytes_)), bytes_}; }

  std::shared_ptr<std::string> bytes_;
  std::string name_;
};

Result<Model> describe_file(const Result<std::shared_ptr<const detail::DataFile>>& opened,
                            const std::string& name, OpenOptions options) {
  ONNXMAP_TRY(opened);
  const detail::DataFile& file = **opened;
  ONNXMAP_TRY_SET(const std::string text, read_header_text(file));
  const std::uint64_t data_start = length_size + text.size();
  ONNXMAP_TRY_SET(const Header header, read_header(text, file.content.size() - data_start));

  std::string location = platform::path_text(platform::path_from(name).filename());
  if (location.empty()) location = "weights.safetensors";
  // Writers find the file by this, and so never overwrite it unawares.
  options.external = {.base_folder = platform::path_from(file.path).parent_path()};
  const auto description =
      std::make_shared<Description>(encode_model(header, location, data_start), name);
  Result<Model> model = Model::open(description, options);
  if (model) ONNXMAP_TRY(detail::stand_in_for(detail::input_of(*model), location, *opened));
  return model;
}

Result<Model> naming_the_file(Result<Model> model, const std::string& name) {
  if (model) return model;
  return Error(model.error().code(), model.error().reason(), {name});
}

}  // namespace

}  // namespace safetensors

Result<Model> open_safetensors(const std::filesystem::path& path, const OpenOptions& options) {
  const std::string name = platform::path_text(path);
  return safetensors::naming_the_file(
      safetensors::describe_file(detail::named_data_file(path, options.loading), name, options),
      name);
}

Result<Model> open_safetensors(const std::shared_ptr<ByteSource>& source,
                               const OpenOptions& options) {
  const std::string name = source ? source->name() : "";
  return safetensors::naming_the_file(
      safetensors::describe_file(detail::named_data_file(source), name, options), name);
}

}  // namespace onnxmap
