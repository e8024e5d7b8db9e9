#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "io/content.hpp"
#include "io/fork_safe_mutex.hpp"
#include "io/region.hpp"
#include "io/resident_set.hpp"
#include "onnxmap/detail/extent.hpp"
#include "onnxmap/options.hpp"
#include "ranges/abridgement.hpp"
#include "views/memo.hpp"
#include "views/origin.hpp"
#include "wire/record.hpp"

namespace onnxmap::detail {

/// Whether what is worked out about it may be worth remembering.
inline bool is_large(const Extent& message) noexcept {
  return message.merged || message.end - message.begin >= large_message;
}

/// Walks recurse once a level, and this many take under 1 MiB of stack when optimized.
inline constexpr std::uint32_t highest_nesting_limit = 1000;

/// A fault, and the record that has it.
struct Damage {
  explicit operator bool() const noexcept { return fault != wire::Fault::none; }

  wire::Fault fault = wire::Fault::none;
  const std::byte* record = nullptr;
};

/// Stands behind a source that shows one message of a larger input at a time, without its payloads.
class Excerpts {
 public:
  /// The offset in the input for a position in the message on show.
  virtual std::uint64_t offset_at(std::uint64_t position) const noexcept = 0;
  /// The field path of the message on show.
  virtual std::string path() const = 0;
  /// A source that lasts as long as the input, and keeps what outlives one message.
  virtual const Source& keeper() const noexcept = 0;

 protected:
  ~Excerpts() = default;
};

/// What all views of one document share.
class Source : public std::enable_shared_from_this<Source> {
 public:
  /// The folders in `options` must be absolute. Content that is not in memory needs an abridgement.
  Source(io::Content content, MessageType root_type, Origin origin, OpenOptions options,
         std::unique_ptr<const Abridgement> abridgement = nullptr) noexcept
      : content_(std::move(content)),
        abridgement_(std::move(abridgement)),
        region_(abridgement_ ? io::Region(Memory{abridgement_->copy}) : content_.region()),
        root_type_(root_type),
        origin_(std::move(origin)),
        options_(std::move(options)),
        root_depth_(static_cast<std::int32_t>(options_.limits.max_nesting)) {}

  /// Turns to another excerpt, which ends every view of the last.
  void show(const Excerpts& excerpts, Bytes message, MessageType type,
            std::int32_t depth_left) noexcept {
    excerpts_ = &excerpts;
    region_ = io::Region(Memory{message});
    root_type_ = type;
    root_depth_ = depth_left;
    std::destroy_at(&memo_);
    std::construct_at(&memo_);
  }
  /// Null unless the source shows excerpts.
  const Excerpts* excerpts() const noexcept { return excerpts_; }

  /// The file.
  const io::Content& content() const noexcept { return content_; }
  /// Null unless the file is read by ranges.
  const Abridgement* abridgement() const noexcept { return abridgement_.get(); }
  /// What views read: the file, or its abridgement.
  const io::Region& region() const noexcept { return region_; }
  const Origin& origin() const noexcept { return origin_; }
  const OpenOptions& options() const noexcept { return options_; }
  const Memo& memo() const noexcept { return memo_; }

  Extent root() const noexcept {
    static constexpr std::byte nothing{};  // An empty root still exists.
    const Bytes bytes = region_.bytes();
    const std::byte* begin = bytes.empty() ? &nothing : bytes.data();
    return {this, begin, begin + bytes.size(), root_depth_, root_type_, false};
  }

  /// In what views read.
  std::size_t position_of(const std::byte* at) const noexcept {
    return static_cast<std::size_t>(at - root().begin);
  }
  /// In the file.
  std::uint64_t offset_of(const std::byte* at) const noexcept {
    if (abridgement_) return abridgement_->offset_at(position_of(at));
    return excerpts_ != nullptr ? excerpts_->offset_at(position_of(at)) : position_of(at);
  }

  /// Keeps the first.
  void note(Damage damage) const noexcept {
    std::uint64_t none = 0;
    damage_.compare_exchange_strong(none, std::uint64_t{position_of(damage.record)} << 8U |
                                              static_cast<std::uint8_t>(damage.fault));
  }
  Damage damage() const noexcept {
    const std::uint64_t packed = damage_.load();
    return {static_cast<wire::Fault>(packed & 0xFFU), root().begin + (packed >> 8U)};
  }

  /// Gives what `read` does, which reads through views, unless the file changes before it is done.
  template <class Read>
  auto unless_changed(const Read& read) const -> decltype(read()) {
    auto result = region_.unless_changed(read);
    if (result || !region_.has_changed()) return result;
    return changed_error();
  }
  /// It reads nothing of the file.
  Error changed_error() const { return io::changed_error("the file", {origin_.given_path}); }

  /// Something was read as absent, for want of memory to hold it or to list its pieces.
  void note_starved() const noexcept { starved_.store(true); }
  bool was_starved() const noexcept { return starved_.load(); }

  /// A walk is about to touch another part of the file, so the pages behind it may be released.
  void note_place(const std::byte* to) const noexcept {
    if (options_.release_pages) hops_.note(region_, to);
  }

  /// Held while a name index is built, which is too costly for each of many threads to do.
  io::ForkSafeMutex& indexing() const noexcept { return indexing_; }

 private:
  io::Content content_;
  std::unique_ptr<const Abridgement> abridgement_;
  io::Region region_;
  MessageType root_type_;
  Origin origin_;
  OpenOptions options_;
  std::int32_t root_depth_;
  const Excerpts* excerpts_ = nullptr;
  Memo memo_;
  mutable std::atomic<std::uint64_t> damage_{0};
  mutable io::ResidentHops hops_;
  mutable io::ForkSafeMutex indexing_;
  mutable std::atomic<bool> starved_{false};
};

}  // namespace onnxmap::detail
