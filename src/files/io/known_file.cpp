#include "io/known_file.hpp"

#include <limits>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"

namespace onnxmap::io {

namespace {

constexpr platform::Moment no_stamp = std::numeric_limits<platform::Moment>::min();

/// A file that changed a moment ago may change again under the same stamp.
platform::Moment stamp_to_trust(const platform::FileStatus& status,
                                platform::Moment taken_at) noexcept {
  return platform::surely_before(status.changed, taken_at) ? status.changed : no_stamp;
}

}  // namespace

KnownFile::KnownFile(const platform::FileStatus& status, platform::Moment opened_at) noexcept
    : status_(status), opened_at_(opened_at), vouched_(stamp_to_trust(status, opened_at)) {}

std::optional<platform::File> KnownFile::reopen(const std::filesystem::path& path,
                                                const Content* content) const {
  const platform::Moment now = platform::file_clock_now();
  Result<platform::File> file = platform::File::open_for_reading(path);
  if (!file) return std::nullopt;
  const Result<platform::FileStatus> found = platform::regular_file_status(file->descriptor());
  if (!found || found->id != status_.id || found->size != status_.size) return std::nullopt;
  if (content != nullptr && !is_untouched(*found)) {
    if (!holds(*file, *content)) return std::nullopt;
    vouched_.store(stamp_to_trust(*found, now));
  }
  return *std::move(file);
}

bool KnownFile::is_or_has_copy_at(const std::filesystem::path& path, const Content& content) const {
  if (reopen(path, &content)) return true;
  const Result<platform::File> file = platform::File::open_for_reading(path);
  return file && holds(*file, content);
}

bool KnownFile::is_untouched(const platform::FileStatus& now) const noexcept {
  return now.id == status_.id && now.size == status_.size && now.changed == vouched_.load();
}

bool holds(const platform::File& file, const Content& content) {
  const Result<platform::FileStatus> status = platform::regular_file_status(file.descriptor());
  return status && status->size == content.size() &&
         content.visit(0, content.size(), comparer_with(file)).has_value();
}

std::function<Result<void>(Bytes)> comparer_with(const platform::File& file) {
  return [&file, offset = std::uint64_t{0}](Bytes ours) mutable -> Result<void> {
    ONNXMAP_TRY_SET(const Region theirs, Region::read(file.descriptor(), offset, ours.size()));
    offset += ours.size();
    if (detail::as_text(ours) == detail::as_text(theirs.bytes())) return {};
    return Error(ErrorCode::changed, "the file holds other bytes");
  };
}

}  // namespace onnxmap::io
