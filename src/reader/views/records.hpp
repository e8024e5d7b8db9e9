#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/extent.hpp"
#include "onnxmap/view.hpp"
#include "wire/record.hpp"

namespace onnxmap::detail {

/// The pieces of a merged message, in file order.
ONNXMAP_API std::span<const Bytes> pieces_of(const Extent& merged) noexcept;

/// Those of any message, as a range: just one, unless it was merged.
class EachPiece {
 public:
  explicit EachPiece(const Extent& message) noexcept
      : whole_(message.begin, message.end),
        all_(message.merged ? pieces_of(message) : std::span(&whole_, 1)) {}
  EachPiece(const EachPiece&) = delete;
  EachPiece& operator=(const EachPiece&) = delete;

  auto begin() const noexcept { return all_.begin(); }
  auto end() const noexcept { return all_.end(); }

 private:
  Bytes whole_;
  std::span<const Bytes> all_;
};

/// From a message's first byte to its last.
Bytes stretch_of(const View& view) noexcept;

/// Walks a message's records in file order, across its pieces. Damage ends the piece that has it,
/// and is noted in the source.
class ONNXMAP_API Records {
 public:
  explicit Records(const Extent& message) noexcept : Records(message, message.begin) {}
  /// `from` is where one of the records starts or ends.
  Records(const Extent& message, const std::byte* from) noexcept;

  bool next(wire::Record& record) noexcept;

  /// Roughly how many records have been read, those inside groups included.
  std::uint64_t effort() const noexcept { return effort_; }

 private:
  Extent message_;
  const std::byte* at_;
  const std::byte* end_;
  std::span<const Bytes> later_pieces_;
  std::uint64_t effort_ = 0;
};

/// What a record adds to a walk's effort.
inline std::uint64_t effort_of(const wire::Record& record) noexcept {
  return record.type == WireType::group_start ? 1 + record.value / 2 : 1;
}

}  // namespace onnxmap::detail
