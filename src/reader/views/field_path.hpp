#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/detail/extent.hpp"
#include "onnxmap/detail/field_spec.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"

namespace onnxmap::detail {

/// From a message to one inside it.
struct PathStep {
  const FieldSpec* field = nullptr;
  std::size_t index = 0;  ///< If the field is a list of strings or messages.
};

/// The steps from a root, each with the message that it reaches.
using FieldPath = std::vector<std::pair<PathStep, View>>;

/// Adds `.name` or `.name[index]` to the text of a field path.
ONNXMAP_API void extend_path(std::string& path, std::string_view name,
                             std::optional<std::size_t> index = {});
inline void extend_path(std::string& path, PathStep step) {
  if (step.field == nullptr) return;
  const bool is_indexed = step.field->is_list() && step.field->wire_type() == WireType::delimited;
  extend_path(path, step.field->name, is_indexed ? std::optional(step.index) : std::nullopt);
}

/// From its document's root.
ONNXMAP_API FieldPath path_to(const View& message);
/// Follows the text of a field path for as long as it leads to messages, and takes that off `text`.
ONNXMAP_API FieldPath follow_path(const View& root, std::string_view& text);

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
