#include "platform/pending_file.hpp"

#include <random>

#include "base/error_kinds.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "platform/path.hpp"
#include "platform/system_error.hpp"

namespace onnxmap::platform {

namespace {

constexpr std::string_view temporary_prefix = ".onnxmap-";
constexpr std::string_view temporary_suffix = ".tmp";

}  // namespace

Result<PendingFile> PendingFile::create(const std::filesystem::path& path,
                                        const Permissions& permissions) {
  if (path.empty() || path_text(path).find('\0') != std::string::npos) {
    return Error(ErrorCode::invalid_argument, "the output's path is empty or holds a NUL");
  }
  PendingFile pending(path);
  ONNXMAP_TRY(pending.open(permissions));
  return pending;
}

std::string PendingFile::fresh_temporary_name() {
  std::random_device random;
  return detail::concat(temporary_prefix, random(), random(), temporary_suffix);
}

bool PendingFile::is_temporary(const std::filesystem::path& path) {
  const std::string name = path_text(path.filename());
  return name.starts_with(temporary_prefix) && name.ends_with(temporary_suffix);
}

PendingFile::PendingFile(PendingFile&& other) noexcept
    : path_(std::move(other.path_)),
      permissions_(std::move(other.permissions_)),
      folder_path_(std::move(other.folder_path_)),
      folder_(std::move(other.folder_)),
      file_(std::move(other.file_)),
      temporary_name_(std::exchange(other.temporary_name_, {})),
      written_(other.written_) {}

Error PendingFile::failure(std::string_view attempt) const {
  const Error cause = system_error(last_failure(), attempt);
  return detail::in_file(cause, path_text(path_));
}

Error PendingFile::not_replaceable() const {
  return {ErrorCode::not_a_regular_file,
          "this is a folder, pipe or device, and only a regular file can be replaced",
          {path_text(path_)}};
}

}  // namespace onnxmap::platform
