#include "proto/lists.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <new>

namespace onnxmap::proto::detail {

namespace {

/// At least doubles, so that appending takes constant time.
int grown_capacity(int capacity, std::int64_t wanted) {
  constexpr std::int64_t most = std::numeric_limits<int>::max();
  if (wanted > most) throw std::bad_array_new_length();
  return static_cast<int>(
      std::min(std::max<std::int64_t>({wanted, 2 * std::int64_t{capacity}, 2}), most));
}

std::size_t chunk_size(std::int64_t count, std::size_t width) {
  constexpr std::size_t most = std::numeric_limits<std::size_t>::max() - sizeof(ListHead);
  if (static_cast<std::uint64_t>(count) > most / width) throw std::bad_array_new_length();
  return sizeof(ListHead) + static_cast<std::size_t>(count) * width;
}

/// Moves the list to a chunk of that size from `malloc`, with its first `used` bytes. Gives the old
/// chunk if it is still to be freed.
ListHead* move_list(List& list, std::size_t size, std::size_t used) {
  ListHead* const old = list.items != nullptr ? &list.head() : nullptr;
  const bool resizes =
      old != nullptr && distance_from_slab(old) == 0 && (old->origin & embeds_strings) == 0;
  auto* const head = static_cast<ListHead*>(resize_chunk(resizes ? old : nullptr, size));
  if (!resizes) {
    old != nullptr ? std::memcpy(head, old, used) : std::memset(head, 0, sizeof(ListHead));
    head->origin = 0;
  }
  list.items = head + 1;
  return resizes ? nullptr : old;
}

/// Writes the list's elements, without making those of a deferred one.
void copy_elements(const NumberList& list, void* out, std::size_t width) {
  const auto count = static_cast<std::size_t>(list.size());
  const Payload* const payload =
      list.is_deferred() ? Payload::of(list.deferred()).if_untouched() : nullptr;
  if (payload != nullptr) return payload->decode(out, count);
  std::memcpy(out, list.elements(), count * width);
}

}  // namespace

void defer(NumberList& list, const Run& run, const std::shared_ptr<const InputOwner>& owner) {
  auto payload = std::make_unique<Payload>(run, owner);
  move_list(list, chunk_size(1, sizeof(Deferred*)), 0);
  list.head().capacity = -1;
  list.head().size = static_cast<int>(run.count);
  *static_cast<Deferred**>(list.items) = payload.release();
}

void NumberList::reserve(std::int64_t count, std::size_t width) {
  const int room = is_deferred() ? static_cast<int>(deferred().count) : capacity();
  if (count <= room) return;
  const int grown = grown_capacity(room, count);
  if (is_deferred()) {
    NumberList own;
    move_list(own, chunk_size(grown, width), 0);
    own.head().size = size();
    copy_elements(*this, own.items, width);
    swap(own);
    own.destroy();
  } else if (ListHead* const old =
                 move_list(*this, chunk_size(grown, width), chunk_size(size(), width))) {
    Freer().free(old);
  }
  head().capacity = grown;
}

void NumberList::append(const NumberList& other, std::size_t width) {
  const int added = other.size();
  if (added == 0) return;
  if (const Payload* const payload = items == nullptr ? untouched(other) : nullptr) {
    return defer(*this, payload->run(), payload->owner());
  }
  const int before = size();
  reserve(std::int64_t{before} + added, width);
  copy_elements(other, static_cast<char*>(elements()) + static_cast<std::size_t>(before) * width,
                width);
  head().size = before + added;
}

void NumberList::truncate(int count) noexcept {
  if (items == nullptr) return;
  head().size = count;
  if (count == 0 && is_deferred() && Payload::of(deferred()).if_untouched() != nullptr) destroy();
}

std::size_t NumberList::space_used(std::size_t width) const noexcept {
  if (is_deferred()) return Payload::of(deferred()).space_used();
  return items != nullptr ? chunk_size(capacity(), width) : 0;
}

void NumberList::destroy() noexcept {
  if (items == nullptr) return;
  if (is_deferred()) delete &Payload::of(deferred());
  Freer().free(&head());
  items = nullptr;
}

void PointerList::reserve(std::int64_t count) {
  if (count <= capacity()) return;
  const int grown = grown_capacity(capacity(), count);
  ListHead* const strings = items != nullptr ? embedding_chunk(*this) : nullptr;
  const std::int64_t slots = std::int64_t{grown} + (strings != nullptr ? 1 : 0);
  ListHead* const old =
      move_list(*this, chunk_size(slots, sizeof(void*)), chunk_size(held(), sizeof(void*)));
  if (old != nullptr && old != strings) Freer().free(old);
  head().capacity = grown;
  if (strings == nullptr) return;
  head().origin = keeps_earlier_chunk;
  pointers()[grown] = strings;
}

void PointerList::forget(int start, int count) noexcept {
  if (count == 0) return;
  ListHead& list = head();
  void** const all = pointers();
  // Cleared elements have no order, so the last of them fill the gap, and the rest stay put.
  std::copy(all + start + count, all + list.size, all + start);
  const int moved = std::min(count, list.held - list.size);
  list.size -= count;
  std::copy_n(all + list.held - moved, moved, all + list.size);
  list.held -= count;
}

bool PointerList::embeds(const std::string* element) const noexcept {
  ListHead* const chunk = embedding_chunk(*this);
  return chunk != nullptr && is_embedded_in(*chunk, element);
}

}  // namespace onnxmap::proto::detail
