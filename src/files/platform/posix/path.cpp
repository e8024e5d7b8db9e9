#include "platform/path.hpp"

namespace onnxmap::platform {

namespace fs = std::filesystem;

std::string path_text(const fs::path& path) { return path.native(); }

fs::path path_from(std::string_view text) { return text; }

std::string location_text(const fs::path& path) { return path.native(); }

fs::path absolute_path(const fs::path& path) {
  if (path.empty() || path.is_absolute()) return path;
  std::error_code failure;
  fs::path absolute = fs::absolute(path, failure);
  return failure ? path : absolute;
}

fs::path normal_path(const fs::path& path) { return path.lexically_normal(); }

fs::path real_path(const fs::path& path, std::error_code& failure) {
  return fs::canonical(path, failure);
}

fs::path real_path_so_far(const fs::path& path, std::error_code& failure) {
  return fs::weakly_canonical(path, failure);
}

std::optional<fs::path> link_target(const fs::path& path) {
  std::error_code not_a_link;
  fs::path target = fs::read_symlink(path, not_a_link);
  if (not_a_link) return std::nullopt;
  return target;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure), end; entry != end; entry.increment(failure)) {
    entries.push_back(entry->path());
  }
  return entries;
}

std::string_view hazard_in(std::string_view location) {
  const bool has_drive =
      location.size() > 2 && location[1] == ':' && (location[2] == '/' || location[2] == '\\');
  return has_drive ? "the location is absolute, and starts with a drive letter" : "";
}

}  // namespace onnxmap::platform
