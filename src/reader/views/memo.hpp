#pragma once

#include <cstddef>
#include <cstdint>

#include "onnxmap/detail/extent.hpp"
#include "views/grow_only_map.hpp"

namespace onnxmap::detail {

/// What is remembered about a message. Each topic has one C++ type.
enum class Topic : std::uint8_t {
  slots,
  pieces,
  element_count,
  offsets,
  checkpoints,
  names,
  producers,
  consumers,
  fetched,
  type,
  tensor,
  attribute,
  bookmarks,
  /// What a higher layer keeps with a source. It numbers its own, as if they were fields.
  attachment,
};

/// The type and end are part of the key, so that a file which changes cannot make one message read
/// another's entry.
struct MemoKey {
  MemoKey(const Extent& message, Topic about, std::size_t field = 0) noexcept
      : begin(message.begin),
        end(message.end),
        subject(static_cast<std::uint32_t>(field) << 16U | static_cast<std::uint32_t>(about) << 8U |
                static_cast<std::uint32_t>(message.type)) {}
  bool operator==(const MemoKey&) const = default;

  const std::byte* begin;
  const std::byte* end;
  std::uint32_t subject;
};

struct MemoKeyHash {
  std::uint64_t operator()(const MemoKey& key) const noexcept {
    const std::uint64_t address = reinterpret_cast<std::uintptr_t>(key.begin);
    return (address ^ std::uint64_t{key.subject} << 40U) * 0x9E3779B97F4A7C15U;
  }
};

/// Everything that a source works out on first need.
using Memo = GrowOnlyMap<MemoKey, MemoKeyHash>;

}  // namespace onnxmap::detail
