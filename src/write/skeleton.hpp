#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "onnxmap/document.hpp"
#include "onnxmap/result.hpp"
#include "write/edits.hpp"
#include "write/placement.hpp"

namespace onnxmap::write {

struct SkeletonLayout {
  /// What the locations are relative to: the folder of the output, if there is one.
  std::filesystem::path folder;
  /// Fails unless the files that it points into still hold what the source read. Call it last.
  std::function<Result<void>()> require_unchanged;
};

/// Points into the source's files. Data from anywhere else goes into the model.
Result<SkeletonLayout> lay_out_skeleton(std::span<const Placement> placements,
                                        const Document& source, Edits& edits,
                                        const std::optional<std::filesystem::path>& output);

}  // namespace onnxmap::write
