#include "io/hub_cache.hpp"

#include <string>
#include <system_error>

#include "platform/file.hpp"
#include "platform/path.hpp"

namespace onnxmap::io {

namespace {

namespace fs = std::filesystem;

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

}  // namespace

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

}  // namespace onnxmap::io
