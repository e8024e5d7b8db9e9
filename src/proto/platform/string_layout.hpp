#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/proto/detail/storage.hpp"

// All that relies on how a `std::string` lies in memory, which libstdc++ and libc++ keep fixed.
#if defined(__GLIBCXX__) && _GLIBCXX_USE_CXX11_ABI && !defined(ONNXMAP_PORTABLE)
#define ONNXMAP_GNU_STRINGS
#endif

namespace onnxmap::platform {

/// The first three words of a string that keeps its text elsewhere.
#ifdef _LIBCPP_VERSION
inline constexpr std::size_t longest_short_string = sizeof(std::string) - 2;

inline std::array<std::uintptr_t, 3> long_string_words(std::uintptr_t data, std::size_t size,
                                                       std::size_t capacity) noexcept {
  // It counts the NUL, and sets a bit to say that the string is long.
#ifdef _LIBCPP_ABI_ALTERNATE_STRING_LAYOUT
  return {data, size, (capacity + 1) | ~(~std::uintptr_t{0} >> 1U)};
#else
  return {(capacity + 1) | 1U, size, data};
#endif
}
#else
inline constexpr std::size_t longest_short_string = 15;

ONNXMAP_INLINE inline std::array<std::uintptr_t, 3> long_string_words(
    std::uintptr_t data, std::size_t size, std::size_t capacity) noexcept {
  return {data, size, capacity};
}
#endif

/// Whether a real string has those words.
bool strings_can_borrow() noexcept;

/// Makes a string at `memory` that points at text which it does not own. The text is not short, and
/// a NUL follows it. The string may only be read, until `stop_borrowing` makes it an empty one.
ONNXMAP_INLINE inline std::string* construct_borrower(void* memory,
                                                      std::string_view text) noexcept {
  // Libc++ needs an odd capacity.
  const auto [first, second, third] = long_string_words(
      reinterpret_cast<std::uintptr_t>(text.data()), text.size(), text.size() | 1U);
  constexpr std::size_t word = sizeof first;
  if constexpr (sizeof(std::string) >= 3 * word) {
    std::memcpy(memory, &first, word);
    std::memcpy(static_cast<char*>(memory) + word, &second, word);
    std::memcpy(static_cast<char*>(memory) + 2 * word, &third, word);
  }
  return static_cast<std::string*>(memory);
}
inline void stop_borrowing(std::string& borrower) noexcept { std::construct_at(&borrower); }

/// Makes a string at `memory`, as its constructor would. The bytes up to `readable_end` may be
/// read, which lets a name be copied in steps of a fixed size.
ONNXMAP_INLINE inline std::string* construct_string(void* memory, std::string_view text,
                                                    [[maybe_unused]] const void* readable_end) {
#ifdef ONNXMAP_GNU_STRINGS
  constexpr std::size_t room = longest_short_string + 1;
  constexpr std::size_t word = sizeof(void*);
  static_assert(sizeof(std::string) == 2 * word + room);
  const std::size_t size = text.size();
  const auto readable =
      static_cast<std::size_t>(static_cast<const char*>(readable_end) - text.data());
  if (size < 3 * room && readable >= room) {
    // A pointer, the size, and then either the letters or the capacity.
    char* const bytes = static_cast<char*>(memory);
    char* letters = bytes + 2 * word;
    if (size < room) {
      std::memcpy(letters, text.data(), room);
    } else {
      // As `assign` would. The heap frees neighbours of one size faster than a mix.
      const std::size_t capacity = std::max(size, 2 * longest_short_string);
      std::memcpy(letters, &capacity, word);
      letters = std::allocator<char>().allocate(capacity + 1);
      proto::detail::prefetch_beyond(letters, 512);  // The heap hands out neighbours.
      const std::size_t middle = (size - room) / 2;
      std::memcpy(letters, text.data(), room);
      std::memcpy(letters + middle, text.data() + middle, room);
      std::memcpy(letters + size - room, text.data() + size - room, room);
    }
    letters[size] = '\0';
    std::memcpy(bytes, static_cast<const void*>(&letters), word);
    std::memcpy(bytes + word, &size, word);
    return static_cast<std::string*>(memory);
  }
#endif
  return ::new (memory) std::string(text.data(), text.size());
}

/// As its destructor, which a compiler stops inlining in a large file.
ONNXMAP_INLINE inline void destroy_string(std::string* text) noexcept {
#ifdef ONNXMAP_GNU_STRINGS
  if (text->data() == reinterpret_cast<char*>(text) + 2 * sizeof(void*)) return;
  proto::detail::prefetch_beyond(text->data(), 512);
  ::operator delete(text->data());
#else
  std::destroy_at(text);
#endif
}

}  // namespace onnxmap::platform
