#include "write/locations.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <string>
#include <system_error>
#include <vector>

#include "base/error_kinds.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "io/confined.hpp"
#include "io/known_file.hpp"
#include "io/location.hpp"
#include "io/stray_url.hpp"
#include "onnxmap/all_tensors.hpp"
#include "open/data_files.hpp"
#include "open/input.hpp"
#include "platform/path.hpp"
#include "platform/system_error.hpp"
#include "tensor/place.hpp"
#include "views/access.hpp"
#include "views/walk.hpp"
#include "weights/weights.hpp"

namespace onnxmap::write {

namespace fs = std::filesystem;

namespace {

/// The path without links, and for a file that exists its numbers too, which see through hard
/// links, mounts and letter case.
std::vector<std::string> aliases_of(const fs::path& path) {
  std::vector<std::string> aliases;
  std::error_code failure;
  const fs::path real = platform::real_path_so_far(platform::absolute_path(path), failure);
  if (!real.empty()) aliases.push_back(platform::path_text(real));
  if (const std::optional<platform::FileStatus> file = platform::status_at(path)) {
    aliases.push_back(detail::concat(file->id.device, " ", file->id.inode, " ", file->id.born, " ",
                                     file->size, " ", file->changed));
  }
  return aliases;
}

/// A file of the same name and size may well hold other weights.
bool has_the_bytes_of(const io::ConfinedFile& there, const detail::DataFile& here) {
  if (here.file && there.path == here.path) return require_unchanged(here).has_value();
  const bool is_hard_link =
      here.file && there.status.hard_links > 1 && here.file->is_untouched(there.status);
  return is_hard_link || io::holds(there.file, here.content);
}

using SeeLocation = std::function<void(std::string_view location)>;

void for_each_engine_file(const ModelView& model, const SeeLocation& see) {
  const auto imports = [](const auto& each) {
    return each.find_opset("com.microsoft").has_value();
  };
  if (!imports(model) && std::ranges::none_of(model.functions(), imports)) return;
  detail::for_each_within<NodeView>(model, [&](const NodeView& node) {
    if (const auto location = detail::engine_file_of(node)) see(*location);
  });
}

/// Each time that the message names one, as text that lies in the message.
void for_each_location(const View& root, const SeeLocation& see) {
  for (const FoundTensor& found : AllTensors(root)) {
    if (const std::string_view location = location_of(found.tensor); !location.empty())
      see(location);
  }
  if (const auto model = root.as<ModelView>()) for_each_engine_file(*model, see);
}

Error unresolved(const KeptFile& file, bool is_renamed, std::string_view obstacle,
                 const fs::path& output) {
  const char* const other_remedy =
      is_renamed || file.is_engine
          ? ""
          : ", or repack with the external or inline layout (--external NAME, --inline)";
  return {ErrorCode::bad_external_data,
          detail::concat(file.is_engine ? "the engine file " : "the data file ",
                         detail::quote(file.location), " would not resolve from this folder (",
                         obstacle, "); copy it here first", other_remedy),
          {platform::path_text(output)}};
}

}  // namespace

std::string_view location_of(const TensorView& tensor) {
  return tensor.storage() == Storage::external ? detail::entries_of(tensor).location : "";
}

Locations locations_in(const View& root) {
  Locations locations;
  for_each_location(root, [&](std::string_view location) { locations.insert(location); });
  return locations;
}

KeptFiles engine_files_of(const ModelView& model) {
  KeptFiles files;
  for_each_engine_file(model, [&](std::string_view location) {
    files.try_emplace(location, KeptFile{.location = location, .is_engine = true});
  });
  return files;
}

KeptFiles files_left_behind(const Plan& plan, const Document& source, const fs::path& output) {
  KeptFiles files;
  const detail::Source& opened = detail::Access::source(source);
  const detail::OpenInput& input = detail::input_of(source);
  if (input.options().external.resolver ||
      io::is_same_folder(output.parent_path() / ".", data_folder_of(source))) {
    return files;
  }
  const std::map<std::uint64_t, std::uint64_t> copied = plan.ranges_copied_from(opened);
  const KeptFiles engines = engine_files_of(source.view().as<ModelView>().value_or(ModelView()));
  for_each_location(source.view(), [&](std::string_view location) {
    const std::uint64_t at = opened.offset_of(reinterpret_cast<const std::byte*>(location.data()));
    const auto next = copied.upper_bound(at);
    if (next == copied.begin() || std::prev(next)->second <= at) return;
    files.try_emplace(location,
                      KeptFile{.location = location, .is_engine = engines.contains(location)});
  });
  std::erase_if(files,
                [&](const auto& each) { return !detail::find_data_file(input, each.first); });
  return files;
}

fs::path data_folder_of(const Document& document) {
  const detail::OpenInput& input = detail::input_of(document);
  return input.origin().data_folder(input.options().external);
}

Result<fs::path> real_folder_of(const fs::path& file) {
  std::error_code failure;
  fs::path folder = platform::real_path(file.parent_path() / ".", failure);
  if (!failure) return folder;
  const Error cause = platform::system_error(failure, "cannot open its folder");
  return detail::in_file(cause, platform::path_text(file));
}

Result<void> require_local(const fs::path& output) {
  const std::optional<std::string> url = io::stray_url(output);
  if (!url) return {};
  return Error(ErrorCode::invalid_argument, "the output must be a file, not a URL", {*url});
}

Result<void> require_in_its_folder(const fs::path& data_file) {
  const bool has_two_dots = platform::path_text(data_file).find("..") != std::string::npos;
  if (!data_file.has_root_path() && !has_two_dots) return {};
  return Error(ErrorCode::invalid_argument,
               "the data file's name must be relative to the output's folder, without '..'");
}

Result<void> require_usable_location(std::string_view location) {
  const auto refuse = [&](std::string_view fault) {
    return Error(ErrorCode::invalid_argument,
                 detail::concat("a model cannot keep data in ", detail::quote(location), " (",
                                fault, "); give that file another name"));
  };
  if (!is_utf8(location)) return refuse("the name is not UTF-8");
  if (location.starts_with(detail::left_out_mark)) return refuse("the name marks a missing weight");
  const Result<std::string> path = io::path_below_folder(location);
  if (!path) return refuse(path.error().reason());
  return {};
}

bool lies_under(const fs::path& folder, const fs::path& file) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  return !FileSet(std::array{a}).reached_by(b).empty();
}

FileSet::FileSet(std::span<const fs::path> files) {
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (std::string& alias : aliases_of(files[i])) positions_.emplace(std::move(alias), i);
  }
}

std::set<std::size_t> FileSet::reached_by(const fs::path& path) const {
  std::set<std::size_t> reached;
  for (const std::string& alias : aliases_of(path)) {
    for (auto [at, end] = positions_.equal_range(alias); at != end; ++at)
      reached.insert(at->second);
  }
  return reached;
}

std::set<std::size_t> FileSet::reached_by(const Locations& locations,
                                          const fs::path& folder) const {
  std::set<std::size_t> reached;
  if (folder.empty()) return reached;
  for (const std::string_view location : locations) {
    if (!platform::hazard_in(location).empty()) continue;
    const fs::path literal = folder / platform::path_from(location);
    reached.merge(reached_by(literal));
    std::string with_slashes(location);
    std::ranges::replace(with_slashes, '\\', '/');
    const fs::path normal = folder / platform::path_from(with_slashes).lexically_normal();
    if (normal != literal) reached.merge(reached_by(normal));
  }
  return reached;
}

Result<void> require_unchanged(const Document& source, const fs::path& path) {
  const detail::Origin& origin = detail::input_of(source).origin();
  if (origin.file && origin.file->is_or_has_copy_at(path, detail::input_of(source).content()))
    return {};
  return detail::changed_since_opening("the file", {origin.given_path});
}

Result<void> require_unchanged(const detail::DataFile& file) {
  if (!file.file || file.file->is_or_has_copy_at(platform::path_from(file.path), file.content))
    return {};
  return detail::changed_since_opening("the data file", {file.path});
}

Result<void> require_own_data_beside(const Document& source, const fs::path& output) {
  if (!io::is_same_folder(output.parent_path() / ".", data_folder_of(source))) return {};
  const detail::OpenInput& input = detail::input_of(source);
  if (input.options().external.resolver) return {};
  for (const std::string_view location : locations_in(source.view())) {
    const Result<const detail::DataFile*> file = detail::data_file(input, location);
    if (file) {
      ONNXMAP_TRY(require_unchanged(**file));
    } else if (file.error().code() == ErrorCode::changed) {
      return detail::changed_since_opening("the file", {input.origin().given_path});
    }
  }
  return {};
}

Result<void> require_spared(const KeptFiles& files, const fs::path& output,
                            std::span<const fs::path> written) {
  Locations locations;
  for (const auto& [location, kept] : files) locations.insert(kept.location);
  ONNXMAP_TRY_SET(const fs::path folder, real_folder_of(output));
  const std::set<std::size_t> needed = FileSet(written).reached_by(locations, folder);
  if (needed.empty()) return {};
  return Error(ErrorCode::unsupported,
               "the new model keeps data in the file that it would replace; choose another name",
               {platform::path_text(written[*needed.begin()])});
}

Result<void> require_files_resolve(const Document& source, const KeptFiles& files,
                                   const fs::path& output) {
  if (files.empty()) return {};
  ONNXMAP_TRY_SET(const fs::path folder, real_folder_of(output));
  const detail::OpenInput& input = detail::input_of(source);
  ExternalOptions options = input.options().external;
  options.base_folder = folder;
  ONNXMAP_TRY_SET(const io::Confinement confinement, io::Confinement::around({}, options));

  ONNXMAP_TRY(require_spared(files, output, std::array{output}));
  for (const auto& [location, kept] : files) {
    const bool is_renamed = kept.location != location;
    const Result<const detail::DataFile*> here = detail::data_file(input, location);
    if (!here && here.error().code() == ErrorCode::changed) {
      return detail::changed_since_opening("the file", {input.origin().given_path});
    }
    // A model whose data is missing loses nothing by staying in its folder.
    if (!here && !is_renamed && io::is_same_folder(folder, data_folder_of(source))) continue;
    const Result<io::ConfinedFile> there = confinement.open(kept.location);
    std::string obstacle = there ? "" : there.error().reason();
    if (there && here && !has_the_bytes_of(*there, **here)) {
      obstacle = "a different file has its name";
    } else if (there && is_renamed && there->status.size < kept.least_size) {
      obstacle = detail::concat("it has ", there->status.size, " bytes, and the model needs ",
                                kept.least_size);
    }
    if (!obstacle.empty()) return unresolved(kept, is_renamed, obstacle, output);
  }
  return {};
}

}  // namespace onnxmap::write
