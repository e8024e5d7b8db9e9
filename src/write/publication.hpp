#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"
#include "write/plan.hpp"

namespace onnxmap::write {

struct PlannedFile {
  std::filesystem::path path;
  const Plan* plan;
};

/// Whether a file may be replaced though that harms it or another model.
enum class Overwrite : std::uint8_t { not_offered, no, yes };

/// A file, and the data files that must appear with it.
struct Publication {
  PlannedFile main;
  /// In the main file's folder, or below it.
  std::vector<PlannedFile> data_files{};
  /// With data files: the main file again, but with a suffix on each one's name.
  std::function<Result<Plan>(std::string_view suffix)> main_with_suffix{};
  /// What must still hold when the files appear. It runs while other writers are kept out.
  std::function<Result<void>()> precondition{};
  Overwrite overwrite = Overwrite::not_offered;
  Progress progress{};
  /// A second input, whose data files are spared as the source's are.
  const Document* weights = nullptr;
  /// Told of a wait for another writer.
  std::function<void(std::string_view warning)> on_warning{};
};

/// Whatever stops it, and whichever other writers run, the main path then leads to the old file
/// with its data or to the new one with its data.
ONNXMAP_API Result<void> publish(const Publication& publication, const Document& source);

}  // namespace onnxmap::write
