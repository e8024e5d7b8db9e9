#include "io/location.hpp"

#include <algorithm>
#include <cstddef>

namespace onnxmap::io {

Result<std::string> path_below_folder(std::string_view location) {
  std::string text(location);
  std::ranges::replace(text, '\\', '/');
  // A drive and a scheme both end so.
  if (text.starts_with('/') || text.find(":/") != std::string::npos) {
    return Error(ErrorCode::forbidden_location, "the location is absolute");
  }
  std::string path;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view name = std::string_view(text).substr(at, text.find('/', at) - at);
    at += name.size() + 1;
    if (name == "..") {
      if (path.empty()) {
        return Error(ErrorCode::forbidden_location, "the location leads out of the model's folder");
      }
      path.erase(path.rfind('/'));
    } else if (!name.empty() && name != ".") {
      path.append("/").append(name);
    }
  }
  if (path.empty()) return Error(ErrorCode::not_a_regular_file, "the location names a folder");
  return path.substr(1);
}

}  // namespace onnxmap::io
