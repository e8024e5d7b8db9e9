#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "base/error_kinds.hpp"
#include "base/try.hpp"
#include "io/fork_safe.hpp"
#include "io/waiting.hpp"
#include "onnxmap/all_tensors.hpp"
#include "onnxmap/model.hpp"
#include "remote/versions/remote_file.hpp"
#include "remote/versions/spool.hpp"
#include "views/grow_only_map.hpp"
#include "views/name_hash.hpp"

namespace onnxmap::remote {

namespace {

/// A model's file, or one of its data files.
struct Member {
  explicit Member(std::shared_ptr<RemoteFile> opened) noexcept : file(std::move(opened)) {}

  const RemoteFile::Facts& facts() const noexcept { return file->facts(); }
  bool is_read_in_place() const noexcept {
    return facts().has_version && facts().gives_ranges && facts().size;
  }

  std::shared_ptr<RemoteFile> file;
  Copy copy{};
  std::atomic<bool> has_copy = false;
};

/// Such a data file will not open for anyone, so it need not stop the others.
bool is_absent(const Error& error) noexcept {
  using enum ErrorCode;
  const ErrorCode code = error.code();
  return code == not_found || code == permission_denied || code == forbidden_location ||
         code == not_a_regular_file;
}

/// Keeps a model and its data files to one publication, though they are fetched at different times.
///
/// A file that comes later belongs to it if it was not written since, and the model and the data
/// file before are still in place. Without a version that takes a download, so such files all come
/// at once.
class Publication : public std::enable_shared_from_this<Publication> {
 public:
  Publication(std::shared_ptr<RemoteFile> model, std::uint64_t most_downloaded)
      : model_(std::move(model)), spool_(most_downloaded) {}

  Result<std::shared_ptr<ByteSource>> open_model() {
    if (!model_.is_read_in_place()) ONNXMAP_TRY(download(model_));
    return source_of(model_);
  }

  Result<std::shared_ptr<ByteSource>> open_data_file(std::string_view location) {
    ONNXMAP_TRY_SET(Member* const member, find_or_open(location));
    if (!member->facts().size) ONNXMAP_TRY(download(*member));
    return source_of(*member);
  }

  Result<void> download(Member& wanted) {
    if (wanted.has_copy) return {};
    std::unique_lock lock(mutex_, std::defer_lock);
    ONNXMAP_TRY(io::wait_until([&](auto /*waited*/) { return Result<bool>(lock.try_lock()); }));
    if (wanted.has_copy) return {};
    const bool may_be_another = &wanted != &model_ && !wanted.facts().has_version;
    std::map<Member*, Copy> copies{{&wanted, {}}};
    if (may_be_another) {
      ONNXMAP_TRY_SET(const std::vector<Member*> all, open_together(locations()));
      for (Member* const each : all) {
        if (!each->facts().has_version && !each->has_copy) copies.try_emplace(each);
      }
    }
    spool_.forget();
    for (auto& [member, copy] : copies) {
      ONNXMAP_TRY_SET(copy, spool_.add(*member->file));
    }
    if (may_be_another) ONNXMAP_TRY(require_still_in_place());
    spool_.keep();
    for (auto& [member, copy] : copies) {
      member->copy = std::move(copy);
      member->has_copy = true;
    }
    return {};
  }

 private:
  using Locations = std::set<std::string>;

  std::shared_ptr<ByteSource> source_of(Member& member);

  Member* find(std::string_view location) const noexcept {
    const auto* found = data_files_.find<std::shared_ptr<Member>>(location);
    return found != nullptr ? found->get() : nullptr;
  }

  Result<std::shared_ptr<RemoteFile>> open_older_file(std::string_view location) const {
    const std::chrono::duration<double> open_for = std::chrono::steady_clock::now() - opened_at_;
    ONNXMAP_TRY_SET(std::shared_ptr<RemoteFile> file, model_.file->open_data_file(location));
    if (file->facts().age.value_or(open_for) < open_for)
      return detail::changed_since_opening("the data file");
    return file;
  }

  Result<Member*> find_or_open(std::string_view location) {
    const std::scoped_lock lock(mutex_);
    if (Member* const known = find(location)) return known;
    ONNXMAP_TRY_SET(std::shared_ptr<RemoteFile> file, open_older_file(location));
    const bool needs_the_others = file->facts().has_version && !model_.facts().has_version;
    ONNXMAP_TRY(open_together(needs_the_others ? locations() : Locations(),
                              {{std::string(location), std::move(file)}}));
    return find(location);
  }

  /// Gives those of the locations that exist. `fresh` are open, but not yet known to belong.
  Result<std::vector<Member*>> open_together(
      const Result<Locations>& wanted,
      std::map<std::string, std::shared_ptr<RemoteFile>> fresh = {}) {
    ONNXMAP_TRY(wanted);
    for (const std::string& location : *wanted) {
      if (find(location) != nullptr || fresh.contains(location)) continue;
      Result<std::shared_ptr<RemoteFile>> file = open_older_file(location);
      if (!file && !is_absent(file.error())) return file.error();
      if (file) fresh.emplace(location, *std::move(file));
    }
    // One without a version is vouched for when it is downloaded.
    const auto has_version = [](const auto& each) { return each.second->facts().has_version; };
    if (std::ranges::any_of(fresh, has_version)) ONNXMAP_TRY(require_still_in_place());
    for (const auto& each : fresh) {
      const auto* kept = data_files_.find_or_build<std::shared_ptr<Member>>(
          each.first, [&] { return std::make_shared<Member>(each.second); });
      if (kept == nullptr) return detail::no_memory_left();
      if (has_version(each)) latest_ = kept->get();
    }
    std::vector<Member*> found;
    for (const std::string& location : *wanted) {
      if (Member* const member = find(location)) found.push_back(member);
    }
    return found;
  }

  /// Those that the model names. None if it is some other message.
  Result<Locations> locations() {
    constexpr Limits widest{.max_nesting = 1000};
    const Result<Model> model =
        Model::open(source_of(model_), {.verify = Verify::lazy, .limits = widest});
    Locations named;
    if (!model) {
      using enum ErrorCode;
      const ErrorCode code = model.error().code();
      const bool is_no_model = code == wrong_format || code == no_graph || code == malformed;
      return is_no_model ? Result<Locations>(named) : Error(code, model.error().reason());
    }
    for (const FoundTensor& found : AllTensors(model->view())) {
      if (found.tensor.storage() != Storage::external) continue;
      if (const Result<ExternalData> data = found.tensor.external()) named.emplace(data->location);
    }
    return named;
  }

  /// A new export may leave the model's own file as it was, and change only the weights.
  Result<void> require_still_in_place() {
    if (latest_ != nullptr) ONNXMAP_TRY(latest_->file->require_same_version());
    if (model_.facts().has_version) return model_.file->require_same_version();
    ONNXMAP_TRY_SET(const bool same, model_.copy.equals(*model_.file));
    return same ? Result<void>() : detail::changed_since_opening("the model's remote file");
  }

  Member model_;
  std::chrono::steady_clock::time_point opened_at_ = std::chrono::steady_clock::now();
  io::ForkSafeMutex mutex_;
  Spool spool_;
  detail::GrowOnlyMap<std::string, detail::NameHash> data_files_;
  /// The last data file with a version to be opened.
  Member* latest_ = nullptr;
};

class MemberSource final : public ByteSource {
 public:
  MemberSource(std::shared_ptr<Publication> publication, Member& member) noexcept
      : publication_(std::move(publication)), member_(&member) {}

  std::uint64_t size() const override {
    const std::optional<std::uint64_t> stated = member_->facts().size;
    return stated ? *stated : member_->copy.size;
  }
  std::string name() const override { return member_->facts().name; }
  /// It never differs: the file holds each reply against it instead.
  std::string identity() const override { return member_->facts().identity; }
  bool is_thread_safe() const override { return member_->facts().is_thread_safe; }
  bool is_distant() const override {
    return member_->is_read_in_place() && member_->facts().is_distant;
  }

  Result<std::uint64_t> read(std::span<const ReadRequest> requests) override {
    for (const auto& [offset, into] : requests) {
      if (offset > size() || into.size() > size() - offset) {
        return Error(ErrorCode::invalid_argument, "the range reaches past the end of the file");
      }
    }
    if (member_->is_read_in_place()) return member_->file->read(requests);
    ONNXMAP_TRY(publication_->download(*member_));
    return member_->copy.read(requests);
  }

  Result<std::shared_ptr<ByteSource>> open_data_file(std::string_view location) override {
    return publication_->open_data_file(location);
  }

 private:
  std::shared_ptr<Publication> publication_;
  Member* member_;
};

std::shared_ptr<ByteSource> Publication::source_of(Member& member) {
  return std::make_shared<MemberSource>(shared_from_this(), member);
}

}  // namespace

Result<std::shared_ptr<ByteSource>> one_version_of(std::shared_ptr<RemoteFile> model,
                                                   std::uint64_t most_downloaded) {
  return std::make_shared<Publication>(std::move(model), most_downloaded)->open_model();
}

}  // namespace onnxmap::remote
