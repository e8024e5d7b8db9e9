#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/wire.hpp"

// The general reader: any protobuf record, by libprotobuf's rules but without its size limits.
namespace onnxmap::wire {

using detail::WireType;

enum class Fault : std::uint8_t {
  none,
  cut,      ///< The bytes end inside a tag, a length, a number or a group.
  overrun,  ///< A declared length passes the end.
  overlong_tag,
  overlong_length,
  overlong_varint,
  field_zero,
  bad_wire_type,
  stray_group_end,
  ragged_run,  ///< A packed run ends inside an element.
  too_deep,
};

/// A record's tag and the number after it.
struct Head {
  std::uint32_t number = 0;
  WireType type{};
  std::uint64_t value = 0;  ///< A number's bits, or a delimited record's length.
  const std::byte* begin = nullptr;
  const std::byte* body = nullptr;  ///< The byte after the head.
};

struct Record : Head {
  /// What a delimited record or a group encloses.
  Bytes payload() const noexcept { return {body, static_cast<std::size_t>(value)}; }
  Bytes bytes() const noexcept { return {begin, end}; }

  const std::byte* end = nullptr;
};

/// Calls `work` with a value's wire type as a constant, so that a loop can be compiled for each.
template <class Work>
ONNXMAP_INLINE inline auto with_wire_type(WireType type, Work work) {
  using enum WireType;
  switch (type) {
    case varint: return work(std::integral_constant<WireType, varint>{});
    case fixed32: return work(std::integral_constant<WireType, fixed32>{});
    case fixed64: return work(std::integral_constant<WireType, fixed64>{});
    default: return work(std::integral_constant<WireType, delimited>{});
  }
}

inline constexpr std::size_t max_varint_size = 10;
/// No head is longer: five bytes of tag and ten of number.
inline constexpr std::size_t max_head_size = 15;

/// Reads a head without looking at what it announces. `Fault::cut` means that more bytes may help.
ONNXMAP_API Fault read_head(const std::byte* at, const std::byte* end, Head& head) noexcept;

/// Reads a whole record. A group is one record, and may nest `depth_left` deep.
ONNXMAP_API Fault read_record(const std::byte* at, const std::byte* end, std::int32_t depth_left,
                              Record& record) noexcept;

}  // namespace onnxmap::wire
