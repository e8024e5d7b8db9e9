#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <set>

#include "write/locations.hpp"

// What is in a folder already, and would be harmed by a new file.
namespace onnxmap::write {

using Folders = std::set<std::filesystem::path>;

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
