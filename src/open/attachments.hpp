#pragma once

#include <cstddef>
#include <cstdint>

#include "open/input.hpp"

namespace onnxmap::detail {

/// What `OpenInput::kept` holds, one of each.
enum class Attachment : std::uint8_t { store, confinement, stood_in_for, made_from };

inline MemoKey key_for(Attachment which) noexcept {
  return {Extent(), Topic::attachment, static_cast<std::size_t>(which)};
}

}  // namespace onnxmap::detail
