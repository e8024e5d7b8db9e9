#include "platform/string_layout.hpp"

#include <algorithm>

namespace onnxmap::platform {

namespace {

bool has_the_known_layout() noexcept {
#ifdef ONNXMAP_PORTABLE
  return false;
#else
  try {
    std::string real(100, 'x');
    real.resize(90);
    const auto words = long_string_words(reinterpret_cast<std::uintptr_t>(real.data()), real.size(),
                                         real.capacity());
    return sizeof(std::string) >= sizeof words &&
           std::memcmp(words.data(), static_cast<const void*>(&real),
                       std::min(sizeof words, sizeof(std::string))) == 0;
  } catch (const std::bad_alloc&) {
    return false;
  }
#endif
}

}  // namespace

bool strings_can_borrow() noexcept {
  static const bool is_known = has_the_known_layout();
  return is_known;
}

}  // namespace onnxmap::platform
