#include "platform/watched_file.hpp"
#include "base/error_kinds.hpp"

#include <chrono>
#include <thread>
#include <tuple>
#include <utility>

namespace onnxmap::platform {

namespace {

std::atomic<std::size_t> kept_descriptors{0};

/// Renaming over a file, linking it and `chmod` move its time of change too. Where none of those
/// explains a new one, a writer has put the old time of modification back.
bool was_written_between(const FileStatus& before, const FileStatus& after) noexcept {
  const auto attributes = [](const FileStatus& of) {
    return std::tie(of.hard_links, of.mode, of.owner, of.group);
  };
  return after.size != before.size || after.modified != before.modified ||
         (after.changed != before.changed && attributes(after) == attributes(before));
}

}  // namespace

bool WatchedFile::may_keep_a_descriptor() noexcept {
  return kept_descriptors == 0 || kept_descriptors < descriptor_limit() / 4;
}

std::optional<File> WatchedFile::spare_descriptor(const OpenFile& file) {
  if (!file.path.empty() && !may_keep_a_descriptor()) return std::nullopt;
  Result<File> spare = File::duplicate(file.descriptor);
  return spare ? std::optional(*std::move(spare)) : std::nullopt;
}

WatchedFile::WatchedFile(const OpenFile& file, std::optional<File> kept)
    : status_(file.status), path_(file.path) {
  keep(std::move(kept));
}

void WatchedFile::settle() const noexcept {
  constexpr int longest_tick_in_milliseconds = 25;
  for (int waited = 0; waited < longest_tick_in_milliseconds; ++waited) {
    const Moment ahead = status_.changed - file_clock_now();
    // A stamp that is far ahead comes from another machine's clock.
    if (ahead < 0 || ahead > longest_tick_in_milliseconds * (one_second / 1000)) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

bool WatchedFile::has_changed() const noexcept {
  if (changed_) return true;
  std::optional<FileStatus> now = kept_ ? status_of(kept_->descriptor()) : std::nullopt;
  if (!is_same_file(now)) now = status_at(path_);
  if (!now || !is_same_file(now) || was_written_between(status_, *now)) changed_ = true;
  return changed_;
}

int WatchedFile::descriptor() const noexcept {
  return kept_ && is_same_file(status_of(kept_->descriptor())) ? kept_->descriptor() : -1;
}

std::optional<File> WatchedFile::give_up_descriptor() noexcept {
  if (kept_) --kept_descriptors;
  if (kept_ && descriptor() < 0) kept_->abandon();
  return std::exchange(kept_, std::nullopt);
}

void WatchedFile::keep(std::optional<File> file) noexcept {
  give_up_descriptor();
  kept_ = std::move(file);
  if (kept_) ++kept_descriptors;
}

void WatchedFile::follow(std::optional<File> copy) noexcept {
  keep(std::move(copy));
  status_ = (kept_ ? status_of(kept_->descriptor()) : std::nullopt).value_or(FileStatus());
}

Result<File> WatchedFile::reopen() const {
  Result<File> file = File::open_for_reading(path_);
  if (!file && file.error().code() != ErrorCode::not_found) return file;
  if (!file || !is_same_file(status_of(file->descriptor()))) return detail::changed_since_opening();
  return file;
}

bool WatchedFile::is_same_file(const std::optional<FileStatus>& found) const noexcept {
  return found && found->id.device == status_.id.device && found->id.inode == status_.id.inode;
}

}  // namespace onnxmap::platform
