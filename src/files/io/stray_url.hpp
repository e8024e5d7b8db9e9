#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/secrets.hpp"
#include "onnxmap/url.hpp"
#include "platform/path.hpp"

namespace onnxmap::io {

/// For a URL that was given where a path belongs: what an error may show of it.
inline std::optional<std::string> stray_url(const std::filesystem::path& path) {
  std::string text = platform::path_text(path);
  text.erase(0, text.find_first_not_of(" \t\r\n"));
  // Some types of path make one slash of the two.
  const std::size_t colon = text.find(":/");
  if (colon != std::string::npos && detail::is_http(text) && !is_url(text))
    text.insert(colon + 1, "/");
  return is_url(text) ? std::optional(detail::url_without_secrets(text)) : std::nullopt;
}

}  // namespace onnxmap::io
