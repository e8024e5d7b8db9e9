#include "write/destinations.hpp"

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "io/known_file.hpp"
#include "open/input.hpp"
#include "platform/path.hpp"
#include "write/privacy.hpp"

namespace onnxmap::write {

namespace fs = std::filesystem;

namespace {

/// Writing the same bytes again, as a rerun does, harms no one.
bool is_there_already(const PlannedFile& planned) {
  const std::optional<platform::FileStatus> status = platform::status_at(planned.path);
  if (!status || !status->is_regular || status->size != planned.plan->size()) return false;
  const Result<platform::File> file = platform::File::open_for_reading(planned.path);
  return file && planned.plan->write(io::comparer_with(*file));
}

/// `folder` is spelled as `top` and some more names.
bool has_link_below(const fs::path& top, fs::path folder) {
  for (; folder != top && folder.has_relative_path(); folder = folder.parent_path()) {
    if (platform::link_target(folder)) return true;
  }
  return false;
}

std::string describe_user(const fs::path& model, const Folders& written_to) {
  const auto quoted = [](const fs::path& path) { return detail::quote(platform::path_text(path)); };
  const fs::path folder = model.parent_path();
  return detail::concat("the model ", quoted(model.filename()), " keeps data in this file",
                        written_to.contains(folder) ? "" : ", from the folder " + quoted(folder));
}

}  // namespace

Result<Destinations> Destinations::of(const Publication& publication, const Document& source) {
  ONNXMAP_TRY(require_local(publication.main.path));
  Destinations made(publication, source);
  ONNXMAP_TRY_SET(const fs::path top, real_folder_of(publication.main.path));
  made.folders_.insert(top);
  made.real_main_path_ = top / publication.main.path.filename();
  for (const PlannedFile& file : publication.data_files) {
    if (is_same_file(file.path, publication.main.path)) {
      return Error(ErrorCode::invalid_argument, "the model and its data file need different names");
    }
    ONNXMAP_TRY_SET(fs::path folder, real_folder_of(file.path));
    if (!lies_under(top, folder)) {
      return Error(ErrorCode::unsupported,
                   "a link takes this outside the output's folder, where readers would refuse it",
                   {platform::path_text(file.path)});
    }
    if (has_link_below(publication.main.path.parent_path(), file.path.parent_path())) {
      return Error(ErrorCode::unsupported,
                   "the way to this has a link, which onnx would refuse; name the real folder",
                   {platform::path_text(file.path)});
    }
    for (; folder != top; folder = folder.parent_path()) made.folders_.insert(folder);
    made.files_.push_back(file);
  }
  made.files_.push_back(publication.main);
  made.source_locations_ = locations_in(source.view());
  made.source_files_ = statuses_of(source, made.source_locations_);
  if (publication.weights != nullptr) {
    for (const auto& status : statuses_of(*publication.weights))
      made.source_files_.push_back(status);
  }
  return made;
}

Result<void> Destinations::require_harmless() const {
  const std::size_t main = files_.size() - 1;
  const FileSet targets = file_set();
  const fs::path source_path = detail::input_of(*source_).origin().path();
  for (const std::size_t position : targets.reached_by(source_path)) {
    if (position == main) continue;
    return Error(ErrorCode::unsupported,
                 "this is the source model, so it cannot be overwritten; choose another name",
                 {platform::path_text(files_[position].path)});
  }
  if (publication_->overwrite == Overwrite::yes) return {};

  ONNXMAP_TRY(
      require_data_spared(*source_, source_locations_, "the source keeps data in this file"));
  if (const Document* weights = publication_->weights) {
    constexpr std::string_view harm = "the new weights are read from this file";
    if (replaces(*weights) && !replaces(*source_)) return refusal(main, harm);
    ONNXMAP_TRY(require_data_spared(*weights, locations_in(weights->view()), harm));
  }
  if (main == 0 && !platform::status_at(real_main_path_)) return {};
  for (const auto& [position, model] : find_users(targets, folders_, real_main_path_)) {
    if (is_there_already(files_[position])) continue;
    return refusal(position, describe_user(model, folders_));
  }
  if (main == 0) return {};
  const std::set<std::size_t> own = files_owned_by(real_main_path_, targets);
  for (std::size_t position = 0; position < main; ++position) {
    const PlannedFile& file = files_[position];
    // A skeleton points into a model, which does not become its own for that.
    const bool is_own = own.contains(position) && !is_a_model(file.path);
    if (is_own || !platform::status_at(file.path) || is_there_already(file)) continue;
    return refusal(position, "this file exists, and is something other than the output's own data");
  }
  return {};
}

bool Destinations::would_break_the_old_model() const {
  if (publication_->data_files.empty()) return false;
  return std::ranges::any_of(files_used_by(real_main_path_, file_set()), [&](std::size_t position) {
    return position + 1 != files_.size() && !is_there_already(files_[position]);
  });
}

platform::Permissions Destinations::permissions_for(std::size_t position) const {
  const std::optional<platform::FileStatus> old_main = platform::status_at(real_main_path_);
  const bool exists = platform::status_at(files_[position].path).has_value();
  platform::Permissions permissions;
  if (exists || old_main) permissions.like = exists ? files_[position].path : real_main_path_;
  // What a rerun finds was chosen by its owner, whatever the source allows.
  if (!exists || !old_main) permissions.ceilings = source_files_;
  if (old_main) permissions.ceilings.push_back(*old_main);
  return permissions;
}

FileSet Destinations::file_set() const {
  std::vector<fs::path> paths;
  paths.reserve(files_.size());
  for (const PlannedFile& file : files_) paths.push_back(file.path);
  return FileSet(paths);
}

Result<void> Destinations::require_data_spared(const Document& input, const Locations& locations,
                                               std::string_view harm) const {
  const auto needed = file_set().reached_by(locations, data_folder_of(input));
  if (needed.empty() || (!needed.contains(files_.size() - 1) && replaces(input))) return {};
  return refusal(*needed.rbegin(), harm);
}

bool Destinations::replaces(const Document& input) const {
  const fs::path source = detail::input_of(input).origin().path();
  std::error_code gone;
  return !source.empty() &&
         (real_folder_of(source).value_or({}) / source.filename() == real_main_path_ ||
          platform::real_path(source, gone) == real_main_path_);
}

Error Destinations::refusal(std::size_t position, std::string_view harm) const {
  const bool offered = publication_->overwrite != Overwrite::not_offered;
  return {ErrorCode::unsupported,
          detail::concat(harm, "; choose another name",
                         offered ? ", or ask to overwrite it (--overwrite)" : ""),
          {platform::path_text(files_[position].path)}};
}

}  // namespace onnxmap::write
