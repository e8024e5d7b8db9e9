#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "onnxmap/detail/schema.hpp"
#include "open/input.hpp"
#include "ranges/shortened_copy.hpp"
#include "views/field_path.hpp"
#include "wire/record.hpp"

namespace onnxmap::stream {

using detail::FieldSpec;
using Step = detail::PathStep;

/// What a later piece of a merged message goes on from.
struct Identity {
  std::uint64_t offset = 0;  ///< Where the content of its first piece starts.
  std::array<std::size_t, detail::max_fields> records{};
};

/// A message whose end has not come yet.
struct Level {
  MessageType type{};
  Step step{};
  Identity identity{};
  std::uint64_t end = std::numeric_limits<std::uint64_t>::max();
  std::int32_t depth_left = 0;
  bool delivered_singly = false;  ///< And so left out of its parent.
  bool holds_tensors = false;
  detail::ShortenedCopy::OpenRecord held{};
};

/// The messages that enclose the stream's position, and what is kept of them. They share one
/// buffer, where each is a valid message as soon as those inside it have closed.
class OpenMessages {
 public:
  OpenMessages(MessageType root, const detail::Origin& origin, const OpenOptions& options,
               std::uint64_t limit);
  OpenMessages(const OpenMessages&) = delete;
  OpenMessages& operator=(const OpenMessages&) = delete;

  const Level& innermost() const noexcept { return levels_.back(); }
  detail::ShortenedCopy& held() noexcept { return held_; }
  std::size_t footprint() const noexcept;

  /// The way from the innermost message to the field's next record.
  Step next_step(const FieldSpec* field) const noexcept;
  void count_record(const FieldSpec& field) noexcept;
  /// The field path from the root through the innermost message, then `last`.
  std::string path_to(Step last) const;

  /// Enters the record with this head, whose content starts at `offset`.
  void open(Step step, const wire::Head& head, std::uint64_t offset);
  /// Leaves the innermost message in its parent.
  void close_and_keep();
  void close_and_drop();

  // Each of these ends the views that the one before gave.

  detail::Extent show_innermost();
  /// A whole message, one step below the innermost, that starts at `offset`.
  detail::Extent show_child(Step step, Bytes content, std::uint64_t offset);
  /// One record of the innermost message, as if that had no other.
  detail::Extent show_record(Bytes record, std::uint64_t offset);

 private:
  /// By the parent's offset and the field's number.
  using Pieces = std::map<std::pair<std::uint64_t, std::uint32_t>, Identity>;

  class StreamedInput;

  std::uint64_t offset_at(std::uint64_t position) const noexcept;

  std::vector<Level> levels_;
  detail::ShortenedCopy held_;
  /// Singular messages that have closed, but of which more may come.
  Pieces pieces_;

  std::shared_ptr<detail::Source> window_;
  Step shown_step_;
  /// Where the message on show starts, unless it is the innermost.
  std::optional<std::uint64_t> shown_offset_;
};

}  // namespace onnxmap::stream
