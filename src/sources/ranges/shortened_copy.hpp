#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "onnxmap/bytes.hpp"
#include "views/payloads.hpp"
#include "wire/encode.hpp"
#include "wire/record.hpp"

namespace onnxmap::detail {

/// A copy of a message with gaps, in which the lengths around each gap are shortened to match. It
/// is ordinary protobuf, so views read it. A position is in the copy, and an offset in the input.
class ShortenedCopy {
 public:
  /// The positions in a delimited record whose content may have gaps.
  struct OpenRecord {
    std::size_t tag = 0;
    std::size_t length = 0;
    std::size_t content = 0;
  };

  /// Its user keeps it within `limit` bytes. Growing then takes little more than that.
  explicit ShortenedCopy(std::uint64_t limit) noexcept : limit_(limit) {}

  std::size_t size() const noexcept { return bytes_.size(); }
  std::size_t footprint() const noexcept { return size() + gaps_.size() * sizeof(Gap); }
  Bytes from(std::size_t position) const noexcept { return Bytes(bytes_).subspan(position); }

  /// All that lies between the last bytes and `offset` becomes a gap.
  void append(Bytes more, std::uint64_t offset) {
    if (offset != counted_from(gaps_.end(), size())) {
      make_room(gaps_, 1);
      gaps_.push_back({size(), offset});
    }
    make_room(bytes_, more.size());
    bytes_.insert(bytes_.end(), more.begin(), more.end());
  }

  /// Appends a head that starts at `offset`. Its length keeps its width where that is legal.
  OpenRecord open(const wire::Head& head, std::uint64_t offset) {
    std::uint64_t tag = 0;
    const Bytes whole(head.begin, head.body);
    const Bytes tag_bytes(head.begin, read_varint(head.begin, head.body, tag));
    const std::size_t width = std::min(whole.size() - tag_bytes.size(), wire::widest_padded_length);
    append(tag_bytes, offset);
    append(whole.last(width), offset + whole.size() - width);
    return {size() - width - tag_bytes.size(), size() - width, size()};
  }

  /// Gives the record the length of what was appended since.
  void close(const OpenRecord& record) noexcept {
    std::uint64_t length = size() - record.content;
    for (std::size_t at = record.length; at != record.content; ++at, length >>= 7U) {
      const unsigned more = at + 1 != record.content ? varint_continues : 0;
      bytes_[at] = static_cast<std::byte>((length & 0x7FU) | more);
    }
  }

  void truncate(std::size_t new_size) {
    bytes_.resize(new_size);
    while (!gaps_.empty() && gaps_.back().position >= new_size) gaps_.pop_back();
  }
  void shrink_to_fit() {
    if (size() <= limit_ / 2) bytes_.shrink_to_fit();
  }

  // The two differ only where there is a gap.
  std::uint64_t offset_before(std::size_t position) const noexcept {
    return counted_from(std::ranges::lower_bound(gaps_, position, {}, &Gap::position), position);
  }
  std::uint64_t offset_after(std::size_t position) const noexcept {
    return counted_from(std::ranges::upper_bound(gaps_, position, {}, &Gap::position), position);
  }

  std::optional<Range> gap_at(std::size_t position) const noexcept {
    const auto gap = std::ranges::lower_bound(gaps_, position, {}, &Gap::position);
    if (gap == gaps_.end() || gap->position != position) return std::nullopt;
    const std::uint64_t begin = counted_from(gap, position);
    return Range{begin, gap->end - begin};
  }

 private:
  struct Gap {
    std::size_t position;
    std::uint64_t end;  ///< The offset of what follows it.
  };

  /// Moving holds all twice, so the last move comes early. Room that is never filled takes no
  /// pages.
  template <class T>
  void make_room(std::vector<T>& list, std::size_t more) const {
    if (more <= list.capacity() - list.size()) return;
    const std::size_t needed = list.size() + more;
    const std::size_t doubled = std::max(needed, 2 * list.capacity());
    const std::uint64_t most = limit_ / sizeof(T);
    // A user may pass the limit by a record's head before it notices.
    const auto last = static_cast<std::size_t>(most + most / 64);
    list.reserve(doubled > most / 4 && needed <= last ? last : doubled);
  }

  /// The offset of a position, counting the gaps before `later`.
  std::uint64_t counted_from(std::vector<Gap>::const_iterator later,
                             std::size_t position) const noexcept {
    return later == gaps_.begin() ? position : later[-1].end + (position - later[-1].position);
  }

  std::uint64_t limit_;
  std::vector<std::byte> bytes_;
  std::vector<Gap> gaps_;
};

}  // namespace onnxmap::detail
