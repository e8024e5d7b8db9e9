#include <algorithm>
#include <array>
#include <functional>
#include <set>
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
#include "platform/file.hpp"
#include "platform/path.hpp"
#include "safetensors/either_format.hpp"
#include "safetensors/header.hpp"
#include "safetensors/index.hpp"
#include "schema/encoder.hpp"

namespace onnxmap {

namespace safetensors {

namespace {

/// The header's length comes first, in this many bytes.
constexpr std::size_t length_size = 8;
constexpr std::uint64_t longest_header = 100'000'000;

bool may_start_an_object(std::byte first) noexcept {
  return std::string_view("{ \t\r\n").find(static_cast<char>(first)) != std::string_view::npos;
}

Result<std::string> read_header_text(const detail::DataFile& file) {
  using detail::concat;
  const std::uint64_t size = file.content.size();
  std::array<std::byte, length_size + 1> buffer{};
  const std::span start = std::span(buffer).first(
      static_cast<std::size_t>(std::min<std::uint64_t>(size, buffer.size())));
  if (!start.empty()) ONNXMAP_TRY(file.content.read(0, start));
  if (detail::facts_of(file).is_lfs_pointer) {
    return Error(ErrorCode::lfs_pointer, "this is a Git LFS pointer; run 'git lfs pull'");
  }
  ONNXMAP_TRY(require_start(start));
  const auto length = detail::load_element<std::uint64_t>(start.data(), 0);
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

/// One file of a checkpoint.
struct Shard {
  std::string location;
  std::shared_ptr<const detail::DataFile> file;
  Header header{};
  std::uint64_t data_start = 0;
};

using OpenFile =
    std::function<Result<std::shared_ptr<const detail::DataFile>>(std::string_view location)>;

Result<Shard> read_shard(std::string location, std::shared_ptr<const detail::DataFile> file) {
  ONNXMAP_TRY_SET(const std::string text, read_header_text(*file));
  const std::uint64_t data_start = length_size + text.size();
  ONNXMAP_TRY_SET(Header header, read_header(text, file->content.size() - data_start));
  return Shard{std::move(location), std::move(file), std::move(header), data_start};
}

/// Nothing unless the file is JSON with a `weight_map`.
Result<std::optional<ShardIndex>> read_index_in(const detail::DataFile& file) {
  const std::uint64_t size = file.content.size();
  std::array<std::byte, 1> first{};
  if (size != 0) ONNXMAP_TRY(file.content.read(0, first));
  if (!may_start_an_object(first[0]) || size > longest_header) return std::optional<ShardIndex>();
  std::string text(detail::held_size(size), '\0');
  ONNXMAP_TRY(file.content.read(0, std::as_writable_bytes(std::span(text))));
  return read_index(text);
}

Result<Shard> read_listed(const std::string& location, std::set<std::string> names,
                          const OpenFile& open) {
  ONNXMAP_TRY_SET(auto file, open(location));
  ONNXMAP_TRY_SET(Shard shard, read_shard(location, std::move(file)));
  for (const Entry& entry : shard.header.tensors) {
    if (names.erase(entry.name) != 0) continue;
    return Error(ErrorCode::malformed,
                 detail::concat("the index does not place ", detail::quote(entry.name), " here"));
  }
  if (names.empty()) return shard;
  return Error(ErrorCode::malformed,
               "it lacks what the index places here: " + detail::quote_some(names));
}

Result<std::vector<Shard>> read_shards(const std::shared_ptr<const detail::DataFile>& file,
                                       const std::string& name, const OpenFile& open) {
  std::string own = platform::path_text(platform::path_from(name).filename());
  Result<Shard> only = read_shard(own.empty() ? "weights.safetensors" : std::move(own), file);
  if (only) return std::vector{*std::move(only)};
  if (only.error().code() != ErrorCode::wrong_format) return only.error();
  ONNXMAP_TRY_SET(std::optional<ShardIndex> index, read_index_in(*file));
  if (!index) return only.error();
  std::vector<Shard> shards;
  for (auto& [location, names] : *index) {
    Result<Shard> shard = read_listed(location, std::move(names), open);
    if (!shard) {
      const ErrorCode code = shard.error().code();
      return Error(code == ErrorCode::wrong_format ? ErrorCode::malformed : code,
                   detail::concat("shard ", detail::quote(location), ": ", shard.error().reason()));
    }
    shards.push_back(*std::move(shard));
  }
  return shards;
}

std::string encode_model(std::span<const Shard> shards) {
  using schema::Encoder;
  Encoder graph(MessageType::graph);
  graph.add("name", "weights");
  for (const Shard& shard : shards) {
    for (const Entry& entry : shard.header.tensors) {
      Encoder tensor(MessageType::tensor);
      for (const std::uint64_t dim : entry.shape) tensor.add("dims", dim);
      tensor.add("data_type", entry.type)
          .add("name", entry.name)
          .add("external_data", "location", shard.location)
          .add("external_data", "offset", std::to_string(shard.data_start + entry.offsets[0]))
          .add("external_data", "length", std::to_string(entry.offsets[1] - entry.offsets[0]))
          .add("data_location", DataLocation::external);
      graph.add("initializer", tensor.bytes);
    }
  }
  Encoder model(MessageType::model);
  model.add("ir_version", newest_ir_version)
      .add("producer_name", "onnxmap")
      .add("graph", graph.bytes);
  std::set<std::string_view> keys;
  for (const Shard& shard : shards) {
    for (const auto& [key, value] : shard.header.metadata) {
      if (keys.insert(key).second || shards.size() == 1) model.add("metadata_props", key, value);
    }
  }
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
                            const std::string& name, OpenOptions options, const OpenFile& open) {
  ONNXMAP_TRY(opened);
  ONNXMAP_TRY_SET(const std::vector<Shard> shards, read_shards(*opened, name, open));
  // Writers find the files by this, and so never overwrite one unawares.
  options.external = {.base_folder = platform::path_from((*opened)->path).parent_path()};
  Result<Model> model =
      Model::open(std::make_shared<Description>(encode_model(shards), name), options);
  for (const Shard& shard : shards) {
    if (model)
      ONNXMAP_TRY(detail::stand_in_for(detail::input_of(*model), shard.location, shard.file));
  }
  return model;
}

/// A folder stands for the checkpoint in it, under the names that `transformers` gives one.
std::filesystem::path file_meant_by(const std::filesystem::path& path) {
  for (const char* name : {"model.safetensors", "model.safetensors.index.json"}) {
    if (!path.empty() && platform::status_at(path / name)) return path / name;
  }
  return path;
}

Result<Model> naming_the_file(Result<Model> model, const std::string& name) {
  if (model) return model;
  return Error(model.error().code(), model.error().reason(), {name});
}

}  // namespace

Result<void> require_start(Bytes start) {
  if (start.empty()) return Error(ErrorCode::empty_file, "the file is empty");
  if (start.size() > length_size && may_start_an_object(start[length_size]) &&
      detail::load_element<std::uint64_t>(start.data(), 0) >> 32U == 0) {
    return {};
  }
  return Error(ErrorCode::wrong_format,
               "this is no safetensors file, which starts with a length and a JSON object");
}

}  // namespace safetensors

Result<Model> open_safetensors(const std::filesystem::path& path, const OpenOptions& options) {
  const std::filesystem::path file = safetensors::file_meant_by(path);
  const std::string name = platform::path_text(file);
  const auto open = [&](std::string_view location) {
    return detail::data_file_beside(file, location, options);
  };
  return safetensors::naming_the_file(
      safetensors::describe_file(detail::named_data_file(file, options.loading), name, options,
                                 open),
      name);
}

Result<Model> open_safetensors(const std::shared_ptr<ByteSource>& source,
                               const OpenOptions& options) {
  const std::string name = source ? source->name() : "";
  const auto open =
      [&](std::string_view location) -> Result<std::shared_ptr<const detail::DataFile>> {
    ONNXMAP_TRY_SET(std::shared_ptr<ByteSource> shard, source->open_data_file(location));
    return detail::named_data_file(std::move(shard));
  };
  return safetensors::naming_the_file(
      safetensors::describe_file(detail::named_data_file(source), name, options, open), name);
}

}  // namespace onnxmap
