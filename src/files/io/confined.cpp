#include "io/confined.hpp"

#include <algorithm>
#include <cerrno>
#include <optional>
#include <system_error>
#include <utility>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "platform/path.hpp"
#include "platform/system_error.hpp"

namespace onnxmap::io {

namespace {

namespace fs = std::filesystem;

/// Compares whole names, so `/data2` is not inside `/data`.
const fs::path* root_holding(const std::vector<fs::path>& roots, const fs::path& path) {
  const auto found = std::ranges::find_if(roots, [&](const fs::path& root) {
    return std::mismatch(root.begin(), root.end(), path.begin(), path.end()).first == root.end();
  });
  return found != roots.end() ? &*found : nullptr;
}

Error absolute_location() {
  return {ErrorCode::forbidden_location,
          "the location is absolute, and not inside a folder that was added to the allowed roots "
          "(--allow-root)"};
}

// A Hugging Face cache. Each file of a snapshot is a link to `<repository>/blobs/<etag>`. From
// huggingface_hub 1.32 on, that may be a link in turn, to `<cache>/blobs/<2 hex>/<hash>` in a store
// that all repositories share.

/// A file that lies in the shared store, but belongs to one repository. Both paths are absolute,
/// with no link among their folders.
struct SharedBlob {
  fs::path in_repository;
  fs::path in_store;
};

bool is_store_entry(const fs::path& path, const fs::path& store) {
  constexpr std::size_t hash_digits = 64;
  const std::string hash = platform::path_text(path.filename());
  return hash.size() == hash_digits &&
         hash.find_first_not_of("0123456789abcdef") == std::string::npos &&
         path == store / platform::path_from(hash.substr(0, 2)) / path.filename();
}

/// A repository's folder is named as `models--org--name` is. The store has a marker file.
bool leads_into_the_store(const fs::path& link, const fs::path& target) {
  const fs::path repository = link.parent_path().parent_path();
  const fs::path store = repository.parent_path() / "blobs";
  if (link.parent_path().filename() != "blobs" ||
      platform::path_text(repository.filename()).find("s--") == std::string::npos ||
      !is_store_entry(target, store)) {
    return false;
  }
  const auto marker =
      platform::status_at(store / ".huggingface-shared-blobs", platform::AtLink::stop);
  return marker && marker->is_regular;
}

/// Nothing unless the links from `path` pass through a repository's blob into its cache's store.
std::optional<SharedBlob> shared_blob_behind(fs::path path) {
  constexpr int most_links = 40;  // As in Linux.
  for (int links = 0; links < most_links; ++links) {
    std::error_code failure;
    const fs::path folder = platform::real_path(path.parent_path(), failure);
    if (failure) break;
    const fs::path link = folder / path.filename();
    const std::optional<fs::path> next = platform::link_target(link);
    if (!next) break;
    path = folder / *next;
    if (const fs::path target = platform::normal_path(path); leads_into_the_store(link, target)) {
      return SharedBlob{link, target};
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_same_folder(const fs::path& a, const fs::path& b) {
  const std::optional<platform::FileStatus> first = platform::status_at(a);
  const std::optional<platform::FileStatus> second = platform::status_at(b);
  return first && second && first->id == second->id;
}

Result<Confinement> Confinement::around(const fs::path& model_path,
                                        const ExternalOptions& options) {
  Confinement made;
  made.links_ = options.links;
  std::error_code failure;
  const fs::path model_folder = model_path.parent_path();
  const fs::path& base = options.base_folder.empty() ? model_folder : options.base_folder;
  made.base_ = platform::real_path(base, failure);
  if (failure) {
    return platform::system_error(
        failure, detail::concat("cannot find the folder ",
                                detail::quote(detail::fit_to_show(platform::path_text(base)))));
  }
  made.own_roots_.push_back(made.base_);

  // In a Hugging Face cache, the model and its data are links into one other folder.
  if (options.links == Links::confined && is_same_folder(base, model_folder)) {
    const std::optional<SharedBlob> shared = shared_blob_behind(model_path);
    const fs::path target =
        shared ? shared->in_repository : platform::real_path(model_path, failure);
    if (!failure) made.own_roots_.push_back(target.parent_path());
  }
  for (const fs::path& root : options.allowed_roots) {
    fs::path real = platform::real_path(root, failure);
    if (!failure) made.allowed_roots_.push_back(std::move(real));
  }
  return made;
}

Result<ConfinedFile> Confinement::open(std::string_view location) const {
  if (location.size() >= platform::longest_path())
    return platform::system_error(ENAMETOOLONG, "cannot open");
  if (const std::string_view hazard = platform::hazard_in(location); !hazard.empty()) {
    return Error(ErrorCode::forbidden_location, std::string(hazard));
  }
  std::string with_slashes(location);
  std::ranges::replace(with_slashes, '\\', '/');
  if (with_slashes != location) {
    if (Result<ConfinedFile> literal = open_as_spelled(platform::path_from(location)))
      return literal;
  }
  return open_as_spelled(platform::path_from(with_slashes));
}

Result<ConfinedFile> Confinement::open_as_spelled(const fs::path& location) const {
  const fs::path joined = base_ / location;
  // Most locations have no link to resolve. After one, `..` could not be taken by its spelling.
  if (links_ == Links::strict || std::ranges::find(location, "..") == location.end()) {
    Result<ConfinedFile> direct = open_resolved(platform::normal_path(joined), location);
    if (direct || links_ == Links::strict ||
        direct.error().code() != ErrorCode::forbidden_location) {
      return direct;
    }
  }
  // It counts as lying in its repository, which opens no other file of the store.
  if (const std::optional<SharedBlob> shared = shared_blob_behind(joined);
      shared && root_for(shared->in_repository, location) != nullptr) {
    const fs::path store = shared->in_store.parent_path().parent_path();
    return open_below(store, shared->in_store, location);
  }
  std::error_code failure;
  const fs::path resolved = platform::real_path_so_far(joined, failure);
  if (failure) return platform::system_error(failure, "cannot follow the path");
  if (platform::link_target(resolved) && !platform::status_at(resolved) &&
      root_holding(own_roots_, resolved) != nullptr) {
    return Error(ErrorCode::not_found, "it is a symbolic link whose target is missing");
  }
  return open_resolved(resolved, location);
}

const fs::path* Confinement::root_for(const fs::path& path, const fs::path& location) const {
  const fs::path* own = location.is_absolute() ? nullptr : root_holding(own_roots_, path);
  return own != nullptr ? own : root_holding(allowed_roots_, path);
}

Result<ConfinedFile> Confinement::open_resolved(const fs::path& path,
                                                const fs::path& location) const {
  const fs::path* root = root_for(path, location);
  if (root == nullptr && location.is_absolute()) return absolute_location();
  if (root == nullptr) {
    return Error(
        ErrorCode::forbidden_location,
        detail::concat(
            "it leads to ", detail::quote(platform::path_text(path)), ", outside ",
            detail::quote(platform::path_text(base_)),
            "; add its folder to the allowed roots (--allow-root) if you trust the model"));
  }
  return open_below(*root, path, location);
}

Result<ConfinedFile> Confinement::open_below(const fs::path& root, const fs::path& path,
                                             const fs::path& location) const {
  ONNXMAP_TRY_SET(platform::File file, platform::open_without_links(root, path));
  ONNXMAP_TRY_SET(const platform::FileStatus status,
                  platform::regular_file_status(file.descriptor()));
  if (links_ == Links::strict && status.hard_links > 1) {
    return Error(ErrorCode::forbidden_location,
                 "the file has several hard links, and links are not allowed");
  }
  return ConfinedFile{std::move(file), status, platform::path_text(path), location};
}

bool Confinement::has_stood(const ConfinedFile& file, const platform::FileId& base,
                            const std::function<bool(platform::Moment stamp)>& is_later) const {
  const std::optional<platform::FileStatus> base_now = platform::status_at(base_);
  if (!base_now || base_now->id != base || is_later(file.status.changed)) return false;
  // A folder's stamp also moves with any file in it. Replacing it moves its parent's stamp too.
  fs::path step = base_;
  bool is_parent_later = is_later(base_now->changed);
  // The folders above an allowed root are the caller's business, and their stamps move often.
  const fs::path way = file.location.lexically_normal();
  if (way.is_absolute()) return true;
  for (const fs::path& name : way) {
    step /= name;
    const std::optional<platform::FileStatus> status =
        platform::status_at(step, platform::AtLink::stop);
    if (!status) return false;
    const bool is_this_later = name != ".." && is_later(status->changed);
    if (std::exchange(is_parent_later, is_later(status->changed)) && is_this_later) return false;
  }
  return true;
}

}  // namespace onnxmap::io
