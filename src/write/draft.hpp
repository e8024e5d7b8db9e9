#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/repack.hpp"
#include "onnxmap/result.hpp"
#include "write/placement.hpp"

// A model's structure is taken apart from its weights, changed by anyone, and joined to them again.
// Meanwhile each weight's tensor is external, at a location that stands for that weight alone.
// It leads into a folder that does not exist, so that no tool can write there.
namespace onnxmap::write {

struct Draft {
  std::vector<std::byte> structure;
  /// Tensors of the source, by the locations that stand for them.
  std::map<std::string, View> weights;
};

/// Drafts with different tags share no location. It opens the data files, and reads no weight.
ONNXMAP_API Result<Draft> make_draft(const Model& source, std::string_view tag);
/// A location for a weight that is added to a draft. No other name gives it, and no draft has it.
ONNXMAP_API std::string location_for_new_weight(std::string_view name);

struct EditedDraft {
  Model structure;
  /// Every external tensor of the structure needs a supply under its location.
  std::map<std::string, Supply> weights;
  Model source;
};

/// As `repack`.
ONNXMAP_API Result<void> save_draft(const EditedDraft& draft, const std::filesystem::path& output,
                                    const RepackOptions& options, const Model* cut_from = nullptr);
/// As `make_skeleton`. New weights lie in its bytes.
ONNXMAP_API Result<Skeleton> skeleton_of(const EditedDraft& draft);

}  // namespace onnxmap::write
