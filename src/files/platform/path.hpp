#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "onnxmap/detail/api.hpp"

// What `std::filesystem` does differently from one system to the next. On Windows, it takes narrow
// text to be in a legacy code page, and MinGW's knows neither links nor network paths.
namespace onnxmap::platform {

/// The path's own bytes, or on Windows its UTF-8. Neither conversion loses a name or refuses one.
ONNXMAP_API std::string path_text(const std::filesystem::path& path);
ONNXMAP_API std::filesystem::path path_from(std::string_view text);
/// With `/` between names, as a model's locations have it.
std::string location_text(const std::filesystem::path& path);

/// Fixed against later changes of the working directory. As it is, if that cannot be done.
ONNXMAP_API std::filesystem::path absolute_path(const std::filesystem::path& path);
/// An absolute path without `.` and `..`, by its spelling alone.
std::filesystem::path normal_path(const std::filesystem::path& path);
/// Absolute, without links, and in the letter case that the file system keeps.
std::filesystem::path real_path(const std::filesystem::path& path, std::error_code& failure);
/// The same for as much of the path as exists.
std::filesystem::path real_path_so_far(const std::filesystem::path& path, std::error_code& failure);

/// What a symbolic link holds. Nothing for any other file.
std::optional<std::filesystem::path> link_target(const std::filesystem::path& path);
/// All that can be listed, each as `folder / name`.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

/// Why this system would take a location for something other than a file's path, such as a device
/// or another machine. Empty if it would not. Nothing is opened to tell.
std::string_view hazard_in(std::string_view location);

}  // namespace onnxmap::platform
