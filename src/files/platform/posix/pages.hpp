#pragma once

#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "onnxmap/bytes.hpp"

namespace onnxmap::platform {

inline std::size_t page_size() noexcept {
  static const auto size = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  return size;
}

/// The same bytes, and those before them on their first page, as system calls want them.
inline std::span<std::byte> from_its_page(Bytes part) noexcept {
  const std::size_t before = reinterpret_cast<std::uintptr_t>(part.data()) % page_size();
  return {const_cast<std::byte*>(part.data() - before), part.size() + before};
}

}  // namespace onnxmap::platform
