#pragma once

#include <cstddef>
#include <optional>

#include "onnxmap/detail/extent.hpp"
#include "views/access.hpp"

namespace onnxmap::detail {

struct ListElement {
  std::size_t index = 0;
  Slot payload{};
};

/// The last element of a list of messages that starts at or before `at`, in logarithmic time.
std::optional<ListElement> last_element_from(const ListSite& list, const std::byte* at) noexcept;

}  // namespace onnxmap::detail
