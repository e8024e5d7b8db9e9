#include "write/publication.hpp"

#include <algorithm>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <utility>

#include "base/text.hpp"
#include "base/try.hpp"
#include "io/waiting.hpp"
#include "platform/folder_lock.hpp"
#include "platform/path.hpp"
#include "platform/pending_file.hpp"
#include "write/destinations.hpp"
#include "write/neighbours.hpp"
#include "write/output.hpp"

// No system call changes two names at once. So data files appear first and the model last, unless
// the old model needs one of those names. Then an interim copy of the new model, whose data files
// have other names, takes the old one's place while the names change hands.
namespace onnxmap::write {

namespace fs = std::filesystem;

namespace {

/// Writes and flushes each file, but names none. `files` run in step with the destinations' own.
Result<std::vector<platform::PendingFile>> prepare(std::span<const PlannedFile> files,
                                                   const Destinations& destinations,
                                                   const Document& source,
                                                   const Progress& progress) {
  const auto create = [&](std::size_t i) {
    return platform::PendingFile::create(files[i].path, destinations.permissions_for(i));
  };
  // Each takes two descriptors, and an interim model takes as many again.
  const std::size_t most_open = platform::descriptor_limit() / 16;
  std::vector<platform::PendingFile> pending;
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < files.size(); ++i) {
    // One that cannot be made is refused before any is written.
    ONNXMAP_TRY_SET(platform::PendingFile created, create(i));
    if (i < most_open) pending.push_back(std::move(created));
    total += files[i].plan->size();
  }

  std::uint64_t before = 0;
  const auto overall = [&](std::uint64_t done, std::uint64_t /*size*/) {
    if (progress) progress(before + done, total);
  };
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (i >= most_open) {
      ONNXMAP_TRY_SET(platform::PendingFile created, create(i));
      pending.push_back(std::move(created));
    }
    const auto sink = [&](Bytes bytes) { return pending[i].write(bytes); };
    ONNXMAP_TRY(write_to(sink, *files[i].plan, source, overall));
    ONNXMAP_TRY(pending[i].flush());
    if (i >= most_open) ONNXMAP_TRY(pending[i].set_aside());
    before += files[i].plan->size();
  }
  return pending;
}

Result<void> name_in_order(std::span<platform::PendingFile> files) {
  for (platform::PendingFile& file : files) ONNXMAP_TRY(file.publish());
  return {};
}

std::string free_interim_suffix(std::span<const PlannedFile> data_files) {
  for (std::uint64_t number = 1;; ++number) {
    std::string suffix = detail::concat(interim_mark, number);
    const auto is_taken = [&](const PlannedFile& file) {
      return platform::status_at(fs::path(file.path) += platform::path_from(suffix),
                                 platform::AtLink::stop)
          .has_value();
    };
    if (std::ranges::none_of(data_files, is_taken)) return suffix;
  }
}

/// Its data files are copies, since `onnx` refuses one with a second hard link.
Result<void> publish_interim(const Publication& publication, const Destinations& destinations,
                             const Document& source) {
  const std::string suffix = free_interim_suffix(publication.data_files);
  ONNXMAP_TRY_SET(const Plan main, publication.main_with_suffix(suffix));
  std::vector<PlannedFile> files = publication.data_files;
  for (PlannedFile& file : files) file.path += platform::path_from(suffix);
  files.push_back({publication.main.path, &main});
  ONNXMAP_TRY_SET(std::vector<platform::PendingFile> pending,
                  prepare(files, destinations, source, {}));
  return name_in_order(pending);
}

/// Those of this run, and any that a killed one left. A failure only leaves some behind.
void remove_unused_interim_files(std::span<const PlannedFile> data_files, const Folders& folders) {
  if (data_files.empty()) return;
  std::set<fs::path> names;
  for (const PlannedFile& file : data_files) {
    names.insert(real_folder_of(file.path).value_or({}) / file.path.filename());
  }
  std::vector<fs::path> found;
  std::error_code failure;
  for (const fs::path& folder : folders) {
    for (const fs::path& entry : platform::entries_of(folder)) {
      const std::string name = platform::path_text(entry);
      const std::optional<std::string_view> lasting = lasting_name_of(name);
      if (lasting && names.contains(platform::path_from(*lasting))) found.push_back(entry);
    }
  }
  if (found.empty()) return;
  const auto users = find_users(FileSet(found), folders, {});
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!users.contains(i)) fs::remove(found[i], failure);
  }
}

/// Another writer may hold the lock for as long as it takes to copy a model, and another program
/// for ever. So the caller is told, or if it does not listen, the wait has an end.
Result<Owner> lock_folder(const fs::path& folder, const Publication& publication) {
  using namespace std::chrono_literals;
  const std::string cause = detail::concat(
      "another writer, or a program such as flock, holds the "
      "lock on the folder ",
      detail::quote(platform::path_text(folder)));
  std::optional<Owner> lock;
  bool has_told = false;
  ONNXMAP_TRY(io::wait_until([&](auto waited) -> Result<bool> {
    ONNXMAP_TRY_SET(lock, platform::try_lock_folder(folder));
    if (lock) return true;
    if (!publication.on_warning && waited > 1min) {
      return Error(ErrorCode::io_error, "gave up after a minute: " + cause);
    }
    if (publication.on_warning && waited > 500ms && !std::exchange(has_told, true)) {
      publication.on_warning("waiting: " + cause);
    }
    return false;
  }));
  return lock.value_or(Owner());
}

/// Only with the locks is no other writer between naming its data and naming its model. Every
/// writer takes them in the same order.
Result<std::vector<Owner>> lock_if_harmless(const Destinations& destinations,
                                            const Publication& publication) {
  std::vector<Owner> locks;
  for (const fs::path& folder : destinations.folders()) {
    ONNXMAP_TRY_SET(Owner lock, lock_folder(folder, publication));
    locks.push_back(std::move(lock));
  }
  ONNXMAP_TRY(destinations.require_harmless());
  return locks;
}

}  // namespace

Result<void> publish(const Publication& publication, const Document& source) {
  ONNXMAP_TRY_SET(const Destinations destinations, Destinations::of(publication, source));
  ONNXMAP_TRY(lock_if_harmless(destinations, publication));
  ONNXMAP_TRY_SET(std::vector<platform::PendingFile> pending,
                  prepare(destinations.files(), destinations, source, publication.progress));

  // Others may have published meanwhile.
  ONNXMAP_TRY_SET(const std::vector<Owner> locks, lock_if_harmless(destinations, publication));
  if (publication.precondition) ONNXMAP_TRY(publication.precondition());

  Result<void> done;
  if (destinations.would_break_the_old_model()) {
    done = publish_interim(publication, destinations, source);
  }
  if (done) done = name_in_order(pending);
  remove_unused_interim_files(publication.data_files, destinations.folders());
  return done;
}

}  // namespace onnxmap::write
