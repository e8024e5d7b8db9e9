#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "onnxmap/document.hpp"
#include "onnxmap/repack.hpp"
#include "onnxmap/result.hpp"
#include "write/edits.hpp"
#include "write/locations.hpp"
#include "write/placement.hpp"

// Layouts, as edits to a sound model.
namespace onnxmap::write {

using Placements = std::span<const Placement>;

void lay_out_in_model(Placements placements, Edits& edits, std::uint64_t alignment);

/// The data files of the source that hold these tensors, each under the location that `renamed`
/// gives it, or else its own.
Result<KeptFiles> files_to_keep(Placements placements, const Document& source,
                                const std::map<std::string, std::string>& renamed);
/// What lies in those files stays there. All else goes into the model, or stays in it.
void lay_out_kept(Placements placements, const Document& source, const KeptFiles& files,
                  Edits& edits);

/// The tensors that were left out, by the locations that stand for them. Each contains `tag`.
std::map<std::string, View> lay_out_without_weights(Placements placements, Edits& edits,
                                                    std::string_view tag);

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

/// `make_skeleton`, for a structure whose data may lie elsewhere.
Result<Skeleton> skeleton_of(const Model& structure, const Supplies& supplies,
                             const Document& source);

}  // namespace onnxmap::write
