#pragma once

#include <filesystem>
#include <set>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/view.hpp"

// Which files a model needs, and whether it would find them from somewhere else.
namespace onnxmap::write {

using Locations = std::set<std::string_view>;

/// Of every external tensor, however wrong its other entries are.
Locations locations_in(const View& root);

/// What the document's locations are relative to. Empty if they are not looked for on disk.
std::filesystem::path data_folder_of(const Document& document);
/// The folder that a file is in, or will be: absolute, with no link in it.
Result<std::filesystem::path> real_folder_of(const std::filesystem::path& file);

/// Whether both lead to one file, or would once it exists.
ONNXMAP_API bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);
bool any_leads_to(const Locations& locations, const std::filesystem::path& folder,
                  const std::filesystem::path& file);

/// Fails unless each location gives the same bytes from beside `output` as it does now.
Result<void> require_locations_resolve(const Document& source, const std::filesystem::path& output);

}  // namespace onnxmap::write
