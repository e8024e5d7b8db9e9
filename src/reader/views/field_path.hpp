#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/extent.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"

namespace onnxmap::detail {

/// Adds `.name` or `.name[index]` to a field path.
ONNXMAP_API void extend_path(std::string& path, std::string_view name,
                             std::optional<std::size_t> index = {});

/// The message that a field path leads to. Fails with `unknown_name` if there is none.
ONNXMAP_API Result<View> message_at(const View& root, std::string_view path);

struct Enclosure {
  Extent message;
  std::string path;
};

/// The innermost message whose content reaches `at`, found from the root down. Views carry no
/// parents, so that only errors and reports pay for paths.
Enclosure innermost_message(const Source& source, const std::byte* at);

}  // namespace onnxmap::detail
