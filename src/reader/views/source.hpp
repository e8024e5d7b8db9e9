#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "base/error_kinds.hpp"
#include "onnxmap/detail/extent.hpp"
#include "onnxmap/graph.hpp"
#include "onnxmap/limits.hpp"
#include "views/memo.hpp"
#include "views/payloads.hpp"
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

/// What all views of one document share: the bytes that they read, and what is known of those.
class Source : public SourceHead, public std::enable_shared_from_this<Source> {
 public:
  /// How much of the input the bytes are.
  enum class Holds : std::uint8_t {
    everything,
    structure,    ///< Large payloads are empty, and are read when they are asked for.
    one_message,  ///< Of a stream, whose payloads have gone by.
  };

  struct Facts {
    std::string name{};  ///< What errors call the input.
    std::uint64_t input_size = 0;
    Limits limits{};
    Holds holds = Holds::everything;
    bool follows_walks = false;  ///< Whether `Payloads::note_place` is wanted.
  };

  /// `payloads` keeps the bytes alive.
  Source(Bytes bytes, MessageType root_type, Facts facts,
         std::unique_ptr<const Payloads> payloads) noexcept
      : SourceHead{next_serial()},
        bytes_(bytes),
        root_type_(root_type),
        root_depth_(static_cast<std::int32_t>(facts.limits.max_nesting)),
        facts_(std::move(facts)),
        payloads_(std::move(payloads)) {}

  /// Views of a message that the reader itself has encoded.
  std::shared_ptr<const Source> source_for(std::string message, MessageType type) const {
    const auto kept = std::make_shared<const std::string>(std::move(message));
    const Bytes bytes = std::as_bytes(std::span(*kept));
    return std::make_shared<const Source>(bytes, type, Facts{.input_size = bytes.size()},
                                          payloads_->for_memory({bytes, kept}));
  }

  /// Of threads that race, the first does it.
  void remember_main_graph(const GraphView& graph) const noexcept {
    if (!has_graph_.exchange(true)) main_graph = &(graph_ = graph);
  }

  /// Turns to a stream's next message, which ends every view of the last.
  void show(Bytes message, MessageType type, std::int32_t depth_left) noexcept {
    serial = next_serial();
    main_graph = nullptr;
    has_graph_ = false;
    bytes_ = message;
    root_type_ = type;
    root_depth_ = depth_left;
    std::destroy_at(&memo_);
    std::construct_at(&memo_);
  }

  const Payloads& payloads() const noexcept { return *payloads_; }
  const std::string& name() const noexcept { return facts_.name; }
  std::uint64_t input_size() const noexcept { return facts_.input_size; }
  const Limits& limits() const noexcept { return facts_.limits; }
  bool holds_only_structure() const noexcept { return facts_.holds == Holds::structure; }
  bool is_streamed() const noexcept { return facts_.holds == Holds::one_message; }
  bool follows_walks() const noexcept { return facts_.follows_walks; }
  Bytes bytes() const noexcept { return bytes_; }
  const Memo& memo() const noexcept { return memo_; }

  Extent root() const noexcept {
    static constexpr std::byte nothing{};  // An empty root still exists.
    const std::byte* begin = bytes_.empty() ? &nothing : bytes_.data();
    return {this, begin, begin + bytes_.size(), root_depth_, root_type_, false};
  }

  /// In what views read.
  std::size_t position_of(const std::byte* at) const noexcept {
    return static_cast<std::size_t>(at - root().begin);
  }
  /// In the input.
  std::uint64_t offset_of(const std::byte* at) const noexcept {
    const std::size_t position = position_of(at);
    return facts_.holds == Holds::everything ? position : payloads_->offset_at(position);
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
    std::optional<decltype(read())> result;
    const auto run = [&] { result.emplace(read()); };
    if (payloads_->stay_unchanged_through(std::cref(run)) && result) return *std::move(result);
    return changed_error();
  }
  /// It reads nothing of the input.
  Error changed_error() const { return changed_since_opening("the file", {name()}); }

  /// Something was read as absent, for want of memory to hold it or to list its pieces.
  void note_starved() const noexcept { starved_.store(true); }
  bool was_starved() const noexcept { return starved_.load(); }

  /// A walk is about to touch another part of the file, so the pages behind it may be released.
  void note_place(const std::byte* to) const noexcept {
    if (follows_walks()) payloads_->note_place(to);
  }

 private:
  ONNXMAP_API static std::uint64_t next_serial() noexcept;

  mutable std::atomic<bool> has_graph_{false};
  mutable GraphView graph_;
  Bytes bytes_;
  MessageType root_type_;
  std::int32_t root_depth_;
  Facts facts_;
  std::unique_ptr<const Payloads> payloads_;
  Memo memo_;
  mutable std::atomic<std::uint64_t> damage_{0};
  mutable std::atomic<bool> starved_{false};
};

}  // namespace onnxmap::detail
