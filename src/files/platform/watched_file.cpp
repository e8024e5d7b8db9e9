#include "platform/watched_file.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <tuple>
#include <utility>

#include "base/error_kinds.hpp"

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

/// An overlay mount copies a file up on `chmod` or a rename. If that parts it from its other hard
/// links, its open descriptors show the copy's number.
bool was_copied_up(const FileStatus& before, const FileStatus& after) noexcept {
  return before.hard_links > 1 && after.hard_links == 1 && after.size == before.size &&
         after.modified == before.modified;
}

Moment steady_now() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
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
  std::optional<FileStatus> now = kept_ ? recent_status_of(kept_->descriptor()) : std::nullopt;
  if (!is_same_file(now)) now = status_at(path_);
  if (!now || !is_same_file(now) || was_written_between(status_, *now)) changed_ = true;
  return changed_;
}

int WatchedFile::descriptor() const noexcept {
  if (!kept_) return -1;
  const std::optional<FileStatus> now = status_of(kept_->descriptor());
  return is_same_file(now) || (now && was_copied_up(status_, *now)) ? kept_->descriptor() : -1;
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

// A server's answer is trusted for as long as its quickest one took. No bytes can come from it in
// less, and a loop of short calls spends at most half of its time on asking.
std::optional<FileStatus> WatchedFile::recent_status_of(int descriptor) const noexcept {
  const Moment asked = steady_now();
  if (asked < ask_again_at_) return status_of(descriptor);
  const std::optional<FileStatus> found = current_status_of(descriptor);
  const Moment answered = steady_now();
  const Moment quickest = std::min<Moment>(quickest_answer_, answered - asked);
  quickest_answer_ = quickest;
  ask_again_at_ = answered + quickest;
  return found;
}

bool WatchedFile::is_same_file(const std::optional<FileStatus>& found) const noexcept {
  return found && found->id.device == status_.id.device && found->id.inode == status_.id.inode;
}

}  // namespace onnxmap::platform
