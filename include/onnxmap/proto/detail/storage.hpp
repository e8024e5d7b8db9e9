#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "onnxmap/detail/api.hpp"

// What the fields of a message are made of. Each is all zeros until it is used, and none frees
// anything by itself: a message's destructor does that, from its table.
namespace onnxmap {
namespace proto {

/// Only declared: no message lies in an arena, so every pointer to one is null.
class Arena;

namespace detail {

struct Access;
struct Block;

/// For messages. The parser carves them out of slabs, so each records where it came from.
ONNXMAP_API void* allocate(std::size_t size);
ONNXMAP_API void deallocate(void* object) noexcept;

/// Each prints a caller's mistake, and aborts.
[[noreturn]] ONNXMAP_API void stop(const char* mistake) noexcept;
[[noreturn]] ONNXMAP_API void stop_at_index(int index, int size) noexcept;

inline void check_index(int index, int size) noexcept {
  if (static_cast<unsigned>(index) >= static_cast<unsigned>(size)) stop_at_index(index, size);
}

inline void check_range(int start, int count, int size) noexcept {
  if (start < 0 || count < 0 || count > size - start) stop("a range passes the end of its list");
}

/// A size past `int` stops the program.
ONNXMAP_API int to_int(std::size_t size) noexcept;

/// A message or a list under another class of the same layout, which may still be incomplete.
template <class Class>
Class* as(void* object) noexcept {
  return static_cast<Class*>(object);
}
template <class Class>
const Class* as(const void* object) noexcept {
  return static_cast<const Class*>(object);
}

/// The parser lays objects out in the order in which they are read and freed, so what lies some way
/// beyond one is needed soon. It goes by the address, which may be where no pointer may go.
inline void prefetch_beyond(const void* place, std::uintptr_t distance) noexcept {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  ONNXMAP_PREFETCH(
      reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(place) + distance));
}

/// Never destroyed, so that static destructors may still read messages.
inline const std::string& empty_string() {
  static const std::string* const empty = new std::string;
  return *empty;
}

/// The arguments that protobuf's string setters take.
template <class Text>
void assign(std::string& target, Text&& text) {
  target = std::forward<Text>(text);
}
inline void assign(std::string& target, const void* data, std::size_t size) {
  target = size != 0 ? std::string(static_cast<const char*>(data), size) : std::string();
}

/// Weights that lie in the input until someone needs a pointer to them.
struct Deferred {
  /// The field's value from then on: a `std::string`, or an array of numbers.
  void* value() {
    void* const known = made.load(std::memory_order_acquire);
    return known != nullptr ? known : make();
  }

  std::atomic<void*> made{nullptr};
  std::size_t count = 0;  ///< Of bytes or numbers.

 private:
  ONNXMAP_API void* make();
};

/// A singular string, made on first use.
class StringField {
 public:
  bool exists() const noexcept { return tagged_ != nullptr; }
  const std::string& get() const { return exists() ? *text() : empty_string(); }

  std::string* edit() {
    if (!exists()) tagged_ = reinterpret_cast<char*>(new std::string);
    if (has(borrows)) own_text();
    return text();
  }
  ONNXMAP_API void clear() noexcept;
  /// Gives a string that `delete` can free.
  ONNXMAP_API std::string* release();
  ONNXMAP_API void reset(std::string* from_new) noexcept;

 private:
  friend struct Access;

  enum Tag : std::uintptr_t {
    carved = 1,   ///< The parser made it.
    borrows = 2,  ///< Its text lies in its slab, and is no allocation of its own.
  };

  std::uintptr_t tags() const noexcept { return reinterpret_cast<std::uintptr_t>(tagged_) & 3U; }
  bool has(Tag tag) const noexcept { return (tags() & tag) != 0; }
  std::string* text() const noexcept { return reinterpret_cast<std::string*>(tagged_ - tags()); }
  ONNXMAP_API void own_text();

  char* tagged_ = nullptr;
};

/// Stands before a list's items. Most lists are never used, and take only their null pointer.
struct ListHead {
  std::uint32_t origin;
  int capacity;  ///< Negative if the one item is a pointer to something `Deferred`.
  int size;
  int held;  ///< With the cleared elements after the last, which are kept as protobuf does.
};

struct List {
  ListHead& head() const noexcept { return static_cast<ListHead*>(items)[-1]; }
  int size() const noexcept { return items != nullptr ? head().size : 0; }
  int capacity() const noexcept { return items != nullptr ? head().capacity : 0; }
  void swap(List& other) noexcept { std::swap(items, other.items); }

  void* items = nullptr;
};

/// A list of numbers, without their type.
struct NumberList : List {
  bool is_deferred() const noexcept { return capacity() < 0; }
  Deferred& deferred() const noexcept { return **static_cast<Deferred**>(items); }
  void* elements() const { return is_deferred() ? deferred().value() : items; }

  /// Gives the first of `count` more elements, which have no values yet.
  void* add(int count, std::size_t width) {
    const int before = size();
    if (count > capacity() - before) reserve(std::int64_t{before} + count, width);
    if (count != 0) head().size = before + count;
    return static_cast<char*>(elements()) + static_cast<std::size_t>(before) * width;
  }

  ONNXMAP_API void reserve(std::int64_t count, std::size_t width);
  ONNXMAP_API void append(const NumberList& other, std::size_t width);
  ONNXMAP_API void truncate(int count) noexcept;
  ONNXMAP_API std::size_t space_used(std::size_t width) const noexcept;
  ONNXMAP_API void destroy() noexcept;
};

/// A list of strings or messages, without their type.
struct PointerList : List {
  void** pointers() const noexcept { return static_cast<void**>(items); }
  int held() const noexcept { return items != nullptr ? head().held : 0; }

  ONNXMAP_API void reserve(std::int64_t count);
  void make_room() {
    if (held() == capacity()) reserve(std::int64_t{held()} + 1);
  }
  /// Appends an element, for which there must be room.
  void push(void* element) noexcept {
    ListHead& list = head();
    if (list.size != list.held) pointers()[list.held] = pointers()[list.size];
    pointers()[list.size++] = element;
    ++list.held;
  }
  /// Closes the gap that elements leave which have been destroyed or given away.
  ONNXMAP_API void forget(int start, int count) noexcept;

  /// Whether the parser made the string in one block with this list. Any other is from `new`.
  ONNXMAP_API bool embeds(const std::string* element) const noexcept;
  ONNXMAP_API void destroy_strings() noexcept;
  ONNXMAP_API void destroy_messages() noexcept;
};

/// What a string holds outside itself.
ONNXMAP_API std::size_t space_used_by(const std::string& text) noexcept;

}  // namespace detail
}  // namespace proto
}  // namespace onnxmap
