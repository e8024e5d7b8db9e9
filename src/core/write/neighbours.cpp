#include "write/neighbours.hpp"

#include <algorithm>
#include <optional>
#include <string>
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

using detail::Appearance;

struct Glance {
  Appearance appearance = Appearance::unknown;
  std::optional<Model> model{};
};

Glance glance_at(const fs::path& path) {
  // Another program may truncate the file meanwhile, which only a mapping suffers from.
  constexpr std::uint64_t most_to_read = std::uint64_t{1} << 20U;
  const std::optional<platform::FileStatus> status = platform::status_at(path);
  if (!status || !status->is_regular) return {};
  const Result<platform::File> file = platform::File::open_for_reading(path);
  if (!file) return {};
  const Result<io::Region> start = io::Region::load(
      file->descriptor(), 0, std::min<std::uint64_t>(status->size, detail::identifying_size),
      Loading::read);
  if (!start) return {};

  Glance glance{detail::appearance_of(start->bytes())};
  if (glance.appearance != Appearance::maybe_a_model) return glance;
  Result<Model> model =
      Model::open(Descriptor{file->descriptor()},
                  {.verify = Verify::lazy,
                   .loading = status->size <= most_to_read ? Loading::read : Loading::map,
                   .release_pages = true,
                   .limits = {.max_nesting = detail::highest_nesting_limit}});
  if (model) glance.model = *std::move(model);
  return glance;
}

/// As `model.onnx_data`, `model.data_1` and `weights.bin` are.
bool is_named_as_data(const fs::path& file) {
  const std::string kind =
      platform::path_text(file.has_extension() ? file.extension() : file.filename());
  return kind == ".bin" || kind == ".pb" || kind.find("dat") != std::string::npos ||
         kind.find("weight") != std::string::npos;
}

}  // namespace

std::set<std::size_t> files_used_by(const fs::path& model, const FileSet& files) {
  const Glance glance = glance_at(model);
  if (!glance.model) return {};
  return files.reached_by(locations_in(glance.model->view()), model.parent_path());
}

std::map<std::size_t, fs::path> find_users(const FileSet& files, const Folders& folders,
                                           const fs::path& except) {
  std::map<std::size_t, fs::path> users;
  for (const fs::path& folder : folders) {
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

bool is_something_else(const fs::path& file) {
  if (!platform::status_at(file)) return false;
  // A model, even a damaged one, or a tokenizer.
  if (file.extension() == ".onnx" || file.extension() == ".model") return true;
  const Glance glance = glance_at(file);
  return glance.appearance == Appearance::known_format ||
         (glance.appearance == Appearance::plain_text && !is_named_as_data(file)) ||
         (glance.model && glance.model->has_ir_version());
}

}  // namespace onnxmap::write
