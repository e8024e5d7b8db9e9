#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "write/locations.hpp"

// What is in a folder already, and would be harmed by a new file.
namespace onnxmap::write {

using Folders = std::set<std::filesystem::path>;

/// While a data file's name changes hands, a copy of the new data has that name, this and a number.
inline constexpr std::string_view interim_mark = ".onnxmap-";

/// The name that an interim one stands in for. Nothing for any other name.
inline std::optional<std::string_view> lasting_name_of(std::string_view name) noexcept {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  if (stem.size() == name.size() || !stem.ends_with(interim_mark)) return std::nullopt;
  return stem.substr(0, stem.size() - interim_mark.size());
}

/// Which of the files the model at that path keeps data in. None if no model is there.
std::set<std::size_t> files_used_by(const std::filesystem::path& model, const FileSet& files);
/// The same, and those that it was about to take over when its writer was stopped.
std::set<std::size_t> files_owned_by(const std::filesystem::path& model, const FileSet& files);

/// For each of the files that a model in these folders or above them keeps data in, one such model.
/// It passes over `except`, whose folder has no link in it, and over links to it.
std::map<std::size_t, std::filesystem::path> find_users(const FileSet& files,
                                                        const Folders& folders,
                                                        const std::filesystem::path& except);

bool is_a_model(const std::filesystem::path& file);

}  // namespace onnxmap::write
