#include "open/data_files.hpp"

#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

#include "base/error_kinds.hpp"
#include "base/text.hpp"
#include "base/try.hpp"
#include "io/confined.hpp"
#include "io/file_content.hpp"
#include "io/fork_safe.hpp"
#include "open/attachments.hpp"
#include "platform/mapping.hpp"
#include "platform/path.hpp"
#include "views/grow_only_map.hpp"
#include "views/name_hash.hpp"
#include "views/signatures.hpp"

namespace onnxmap::detail {

namespace {

/// What no file system and no resolver is asked about.
Result<void> screen_location(std::string_view location) {
  if (location.find('\0') != std::string_view::npos) {
    return Error(ErrorCode::forbidden_location, "the location holds a NUL character");
  }
  if (location.starts_with("*/_ORT_") && location.ends_with("MEM_ADDR_/*")) {
    return Error(ErrorCode::forbidden_location,
                 "the location is ONNX Runtime's tag for an address in another process's memory");
  }
  if (location.starts_with(left_out_mark)) {
    return Error(ErrorCode::not_found, "this model was written without its weights");
  }
  return {};
}

/// Counts as one of the process's mapped data files while it lives. The kernel limits mappings, and
/// the host's allocator draws on the same limit, so the default is half of it.
Result<Owner> take_mapping_ticket(std::optional<std::size_t> cap) {
  static constinit std::atomic<std::size_t> tickets_held{0};
  const std::size_t most = cap ? *cap : platform::mapping_limit() / 2;
  const std::size_t held = ++tickets_held;
  Owner ticket(&tickets_held, [](const void* /*count*/) { --tickets_held; });
  if (held <= most) return ticket;
  return Error(ErrorCode::limit_exceeded,
               concat("this process may map at most ", most,
                      " data files; raise the mapping limit (--max-mappings), or read the files "
                      "into memory (--no-map)"));
}

using SharedFile = std::shared_ptr<const DataFile>;

/// A data file is opened later than its model, and is the right one only if it was there first. Ask
/// after opening it: a writer takes the old model away before it reuses the name of its data.
Result<void> require_same_pair(const OpenInput& input, const io::Confinement& confinement,
                               const Result<io::ConfinedFile>& opened) {
  if (!opened && opened.error().code() != ErrorCode::not_found) return {};
  const Origin& origin = input.origin();
  const auto may_be_later = [&](platform::Moment stamp) {
    return !platform::surely_before(stamp, origin.opened_at);
  };
  if (opened && confinement.has_stood(*opened, origin.data_folder_id, may_be_later)) return {};
  if (origin.file && platform::status_at(origin.path()) &&
      !origin.file->reopen(origin.path(), origin.is_file ? &input.content() : nullptr)) {
    return changed_since_opening("the model's file");
  }
  // No new model has come that it could belong to, so doubt does not count against it. There is
  // doubt within a tick of the clock, and about a stamp that is still to come by our clock.
  const auto is_later = [&, now = platform::exact_time_now()](platform::Moment stamp) {
    return stamp > origin.exact_time && stamp <= now;
  };
  if (!opened || confinement.has_stood(*opened, origin.data_folder_id, is_later)) return {};
  return Error(ErrorCode::changed,
               "it has changed or arrived since the model was opened; open the model again");
}

Result<io::ConfinedFile> open_paired(const OpenInput& input, const io::Confinement& confinement,
                                     std::string_view location) {
  Result<io::ConfinedFile> opened = confinement.open(location);
  ONNXMAP_TRY(require_same_pair(input, confinement, opened));
  if (opened || opened.error().code() != ErrorCode::not_found) return opened;
  return Error(ErrorCode::not_found,
               opened.error().reason() +
                   "; download it beside the model. If it was renamed, or differs in letter case, "
                   "give it this name, or run 'onnxmap repack FILE OUTPUT --relocate OLD=NEW'");
}

/// The folders are fixed by the first file that opens, so all come from the same ones.
Result<io::ConfinedFile> open_location(const OpenInput& input, std::string_view location) {
  const MemoKey key = key_for(Attachment::confinement);
  if (const auto* fixed = input.kept().find<io::Confinement>(key)) {
    return open_paired(input, *fixed, location);
  }
  const ExternalOptions& options = input.options().external;
  if (input.origin().data_folder(options).empty()) {
    return Error(ErrorCode::not_found,
                 "the model was not opened by path, so it needs a base folder for its data files "
                 "(--base-folder)");
  }
  ONNXMAP_TRY_SET(io::Confinement made, io::Confinement::around(input.origin().path(), options));
  Result<io::ConfinedFile> opened = open_paired(input, made, location);
  if (opened) input.kept().find_or_build<io::Confinement>(key, [&] { return std::move(made); });
  return opened;
}

Result<SharedFile> shared_file(io::Content content, std::shared_ptr<DataFile> file) {
  if (!content.is_in_memory() && content.size() <= largest_pointer) {
    const auto copy = std::make_shared<std::vector<std::byte>>(content.size());
    ONNXMAP_TRY(content.read(0, *copy));
    content = io::Content(io::Region(Memory{*copy, copy}));
  }
  file->content = std::move(content);
  return SharedFile(std::move(file));
}

Result<SharedFile> bring_in(const io::ConfinedFile& opened, platform::Moment opened_at,
                            Loading loading, Owner ticket) {
  auto file = std::make_shared<DataFile>();
  file->mapping_ticket = std::move(ticket);
  file->path = opened.path;
  file->file.emplace(opened.status, opened_at);
  ONNXMAP_TRY_SET(
      io::Content content,
      io::bring_in({{opened.file.descriptor(), opened.status, platform::path_from(opened.path)},
                    0,
                    opened.status.size},
                   loading));
  platform::wait_for_truncation(opened.file.descriptor());
  const std::optional<platform::FileStatus> now = platform::status_of(opened.file.descriptor());
  if (!now || now->changed != opened.status.changed) return changed_since_opening("the file");
  return shared_file(std::move(content), std::move(file));
}

/// Whether locations are the caller's to follow, and not the file system's.
bool is_up_to_the_caller(const OpenInput& input) {
  const ExternalOptions& options = input.options().external;
  return options.resolver || (input.content().comes_from_a_source() && !input.origin().file &&
                              input.origin().data_folder(options).empty());
}

Result<SharedFile> ask_the_caller(const OpenInput& input, std::string_view location) {
  auto file = std::make_shared<DataFile>();
  if (const Resolver& resolver = input.options().external.resolver) {
    ONNXMAP_TRY_SET(Memory memory, resolver(location));
    file->from_resolver = true;
    return shared_file(io::Content(io::Region(std::move(memory))), std::move(file));
  }
  ONNXMAP_TRY_SET(io::Content content, input.content().open_data_file(location));
  return shared_file(std::move(content), std::move(file));
}

/// One source's data files. Finding one that is there takes no lock.
class DataFileStore {
 public:
  const SharedFile* find(std::string_view location) const noexcept {
    return by_location_.find<SharedFile>(location);
  }

  Result<const DataFile*> get(const OpenInput& input, std::string_view location) const {
    if (const SharedFile* known = find(location)) return known->get();
    const std::scoped_lock lock(opening_);
    if (const SharedFile* known = find(location)) return known->get();

    ONNXMAP_TRY(screen_location(location));
    ONNXMAP_TRY_SET(const SharedFile file, is_up_to_the_caller(input)
                                               ? ask_the_caller(input, location)
                                               : open(input, location));
    if (!keep(by_location_, std::string(location), file)) return no_memory_left();
    return file.get();
  }

  bool add(std::string_view location, const SharedFile& file) const {
    return keep(by_location_, std::string(location), file);
  }

  /// A copy that lasts as long as the store. Null if memory ran out.
  const std::string* keep_path(const std::string& path) const noexcept {
    return paths_.find_or_build<std::string>(path, [&] { return path; });
  }

 private:
  using Files = GrowOnlyMap<std::string, NameHash>;

  static bool keep(const Files& files, const std::string& key, const SharedFile& file) noexcept {
    return files.find_or_build<SharedFile>(key, [&] { return file; }) != nullptr;
  }

  Result<SharedFile> open(const OpenInput& input, std::string_view location) const {
    const platform::Moment now = platform::file_clock_now();
    ONNXMAP_TRY_SET(const io::ConfinedFile opened, open_location(input, location));
    if (const auto* known = by_real_path_.find<SharedFile>(opened.path)) return *known;

    const OpenOptions& options = input.options();
    ONNXMAP_TRY_SET(Owner ticket, options.loading == Loading::map && opened.status.size != 0
                                      ? take_mapping_ticket(options.limits.max_mappings)
                                      : Owner());
    Result<SharedFile> file = bring_in(opened, now, options.loading, std::move(ticket));
    if (file && !keep(by_real_path_, opened.path, *file)) return no_memory_left();
    return file;
  }

  mutable io::ForkSafeMutex opening_;
  Files by_location_;
  /// Not by inode, whose number may be reused, or be the same for all files.
  Files by_real_path_;
  Files paths_;
};

const DataFileStore* store_of(const OpenInput& input) noexcept {
  return input.kept().find_or_build<DataFileStore>(key_for(Attachment::store),
                                                   [] { return DataFileStore(); });
}

}  // namespace

Result<const DataFile*> data_file(const OpenInput& input, std::string_view location) {
  const DataFileStore* store = store_of(input);
  if (store == nullptr) return no_memory_left();
  return store->get(input, location);
}

bool is_failed_read(const OpenInput& input, const Error& error) {
  switch (error.code()) {
    case ErrorCode::io_error:
    case ErrorCode::changed:
    case ErrorCode::out_of_memory:
    case ErrorCode::cancelled: return true;
    // As a server says of a token that has expired, and of a connection that was cut.
    case ErrorCode::permission_denied:
    case ErrorCode::truncated: return is_up_to_the_caller(input);
    default: return false;
  }
}

Result<SharedFile> peek_at_data_file(const OpenInput& input, std::string_view location) {
  const DataFileStore* store = store_of(input);
  if (store == nullptr) return no_memory_left();
  if (store->find(location) != nullptr || is_up_to_the_caller(input)) {
    ONNXMAP_TRY_SET(const DataFile* held, store->get(input, location));
    return held->shared_from_this();
  }
  ONNXMAP_TRY(screen_location(location));
  const platform::Moment now = platform::file_clock_now();
  ONNXMAP_TRY_SET(const io::ConfinedFile opened, open_location(input, location));
  return bring_in(opened, now, Loading::ranges, {});
}

Result<SharedFile> named_data_file(const std::filesystem::path& path, Loading loading) {
  const platform::Moment now = platform::file_clock_now();
  ONNXMAP_TRY_SET(platform::File file, platform::File::open_for_reading(path));
  ONNXMAP_TRY_SET(const auto status, platform::regular_file_status(file.descriptor()));
  const std::string absolute = platform::path_text(platform::absolute_path(path));
  return bring_in({std::move(file), status, absolute, path}, now, loading, {});
}

Result<SharedFile> named_data_file(std::shared_ptr<ByteSource> source) {
  ONNXMAP_TRY_SET(io::Content content, io::Content::of(std::move(source)));
  return shared_file(std::move(content), std::make_shared<DataFile>());
}

Result<SharedFile> data_file_beside(const std::filesystem::path& path, std::string_view location,
                                    const OpenOptions& options) {
  const platform::Moment now = platform::file_clock_now();
  ONNXMAP_TRY(screen_location(location));
  ExternalOptions rules{.allowed_roots = options.external.allowed_roots,
                        .links = options.external.links};
  for (std::filesystem::path& root : rules.allowed_roots) root = platform::absolute_path(root);
  ONNXMAP_TRY_SET(const auto confinement,
                  io::Confinement::around(platform::absolute_path(path), rules));
  ONNXMAP_TRY_SET(const io::ConfinedFile opened, confinement.open(location));
  return bring_in(opened, now, options.loading, {});
}

Result<void> stand_in_for(const OpenInput& input, std::string_view location,
                          const SharedFile& file) {
  const DataFileStore* store = store_of(input);
  const auto* mark = input.kept().find_or_build<SharedFile>(key_for(Attachment::stood_in_for),
                                                            [&] { return file; });
  if (store == nullptr || mark == nullptr || !store->add(location, file)) return no_memory_left();
  return {};
}

bool is_a_stand_in(const OpenInput& input) noexcept {
  return input.kept().find<SharedFile>(key_for(Attachment::stood_in_for)) != nullptr;
}

DataFileFacts facts_of(const DataFile& file) noexcept {
  // A small tensor would otherwise read the pointer's text as its values.
  const bool is_pointer = file.content.size() <= largest_pointer &&
                          starts_as_an_lfs_pointer(file.content.region().bytes());
  const io::Content& content = file.content;
  return {content.size(), is_pointer, &file,
          content.is_in_memory() ? std::optional(content.region().bytes()) : std::nullopt,
          content.region().is_steady()};
}

Result<FoundFile> find_data_file(const OpenInput& input, std::string_view location) {
  ONNXMAP_TRY_SET(const SharedFile file, peek_at_data_file(input, location));
  const std::string* path = store_of(input)->keep_path(file->path);
  if (path == nullptr) return no_memory_left();
  const DataFileFacts facts = facts_of(*file);
  return FoundFile{{facts.size, facts.is_lfs_pointer}, *path, file->from_resolver};
}

}  // namespace onnxmap::detail
