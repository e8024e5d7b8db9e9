#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <vector>

#include "onnxmap/cut.hpp"
#include "write/draft.hpp"

// `cut`, for a front end that has drafts and shape inference.
namespace onnxmap::cutting {

/// Gives a serialized structure again, with the types that it can work out. It is asked only if an
/// input or output of the part lacks one, and may be empty.
using Infer = std::function<std::vector<std::byte>(const Model& structure)>;

ONNXMAP_API Result<void> cut_model(const Model& model, const std::filesystem::path& output,
                                   const CutOptions& part, const RepackOptions& options,
                                   const Infer& infer);

ONNXMAP_API Result<void> cut_draft(const write::EditedDraft& draft,
                                   const std::filesystem::path& output, const CutOptions& part,
                                   const RepackOptions& options, const Infer& infer);

}  // namespace onnxmap::cutting
