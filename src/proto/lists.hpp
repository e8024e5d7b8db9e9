#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "onnxmap/proto/detail/storage.hpp"
#include "proto/payload.hpp"
#include "proto/pool.hpp"

// A list is one chunk: its head, and then its items.
namespace onnxmap::proto::detail {

/// Flags of a list of strings. The parser puts a string for each item right after the items. When
/// such a list grows its strings must stay put, so one more item points at the chunk that has them.
inline constexpr std::uint32_t embeds_strings = 1;
inline constexpr std::uint32_t keeps_earlier_chunk = 2;

/// Gives an unused list a chunk with `size` bytes for items.
ONNXMAP_INLINE inline ListHead& start_list(List& list, Pool& pool, int capacity, std::size_t size) {
  auto* const head = static_cast<ListHead*>(pool.take_chunk(sizeof(ListHead) + size));
  head->capacity = capacity;
  head->size = head->held = 0;
  list.items = head + 1;
  return *head;
}

/// Gives an unused list room for `count` strings, and gives where to construct them.
ONNXMAP_INLINE inline std::string* start_strings(PointerList& list, Pool& pool, int count) {
  const std::size_t size = static_cast<std::size_t>(count) * (sizeof(void*) + sizeof(std::string));
  start_list(list, pool, count, size).origin |= embeds_strings;
  return reinterpret_cast<std::string*>(list.pointers() + count);
}

/// The chunk that has the list's embedded strings, or null.
inline ListHead* embedding_chunk(const PointerList& list) noexcept {
  ListHead& head = list.head();
  if ((head.origin & embeds_strings) != 0) return &head;
  if ((head.origin & keeps_earlier_chunk) == 0) return nullptr;
  return static_cast<ListHead*>(list.pointers()[head.capacity]);
}

inline std::string* embedded_strings(ListHead& chunk) noexcept {
  return reinterpret_cast<std::string*>(reinterpret_cast<void**>(&chunk + 1) + chunk.capacity);
}

inline bool is_embedded_in(ListHead& chunk, const std::string* element) noexcept {
  return reinterpret_cast<std::uintptr_t>(element) -
             reinterpret_cast<std::uintptr_t>(embedded_strings(chunk)) <
         static_cast<std::size_t>(chunk.capacity) * sizeof(std::string);
}

/// Makes the run the whole of an unused list, without reading it.
void defer(NumberList& list, const Run& run, const std::shared_ptr<const InputOwner>& owner);

/// The payload, if the list is still all of that and nothing else.
inline const Payload* untouched(const NumberList& list) noexcept {
  if (!list.is_deferred()) return nullptr;
  const bool is_whole = list.deferred().count == static_cast<std::size_t>(list.size());
  return is_whole ? Payload::of(list.deferred()).if_untouched() : nullptr;
}

}  // namespace onnxmap::proto::detail
