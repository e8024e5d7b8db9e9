#include "write/neighbours.hpp"

#include <algorithm>
#include <optional>
#include <system_error>
#include <utility>

#include "io/region.hpp"
#include "onnxmap/model.hpp"
#include "platform/file.hpp"
#include "platform/path.hpp"
#include "platform/pending_file.hpp"
#include "views/identify.hpp"
#include "views/source.hpp"

namespace onnxmap::write {

namespace fs = std::filesystem;

namespace {

std::optional<Model> model_at(const fs::path& path) {
  // Another program may truncate the file meanwhile, which only a mapping suffers from.
  constexpr std::uint64_t most_to_read = std::uint64_t{1} << 20U;
  const std::optional<platform::FileStatus> status = platform::status_at(path);
  if (!status || !status->is_regular || status->size == 0) return {};
  const Result<platform::File> file = platform::File::open_for_reading(path);
  if (!file) return {};
  const Result<io::Region> start = io::Region::read(
      file->descriptor(), 0, std::min<std::uint64_t>(status->size, detail::identifying_size));
  if (!start || detail::appearance_of(start->bytes()) != detail::Appearance::maybe_a_model)
    return {};

  Result<Model> model =
      Model::open(Descriptor{file->descriptor()},
                  {.verify = Verify::lazy,
                   .loading = status->size <= most_to_read ? Loading::read : Loading::map,
                   .release_pages = true,
                   .limits = {.max_nesting = detail::highest_nesting_limit}});
  if (!model) return {};
  return *std::move(model);
}

/// A location cannot leave its model's folder, so no model elsewhere can use a file in these.
Folders with_those_above(const Folders& folders) {
  Folders all;
  for (fs::path folder : folders) {
    while (all.insert(folder).second && folder.has_relative_path()) folder = folder.parent_path();
  }
  return all;
}

}  // namespace

std::set<std::size_t> files_used_by(const fs::path& model, const FileSet& files) {
  const std::optional<Model> found = model_at(model);
  if (!found) return {};
  return files.reached_by(locations_in(found->view()), model.parent_path());
}

std::set<std::size_t> files_owned_by(const fs::path& model, const FileSet& files) {
  const std::optional<Model> found = model_at(model);
  if (!found) return {};
  Locations locations;
  for (const std::string_view location : locations_in(found->view())) {
    locations.insert(location);
    locations.insert(lasting_name_of(location).value_or(location));
  }
  return files.reached_by(locations, model.parent_path());
}

std::map<std::size_t, fs::path> find_users(const FileSet& files, const Folders& folders,
                                           const fs::path& except) {
  std::map<std::size_t, fs::path> users;
  for (const fs::path& folder : with_those_above(folders)) {
    for (const fs::path& path : platform::entries_of(folder)) {
      std::error_code gone;
      if (path == except ||
          (platform::link_target(path) && platform::real_path(path, gone) == except)) {
        continue;
      }
      // A writer that was killed may have left a whole model under its temporary name.
      if (platform::PendingFile::is_temporary(path)) continue;
      for (const std::size_t used : files_used_by(path, files)) users.emplace(used, path);
    }
  }
  return users;
}

bool is_a_model(const fs::path& file) {
  const std::optional<Model> found = model_at(file);
  return found && found->has_ir_version() && found->has_graph() && found->verify();
}

}  // namespace onnxmap::write
