#pragma once

#include <filesystem>

#include "onnxmap/document.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/repack.hpp"
#include "onnxmap/result.hpp"
#include "write/placement.hpp"

namespace onnxmap::write {

/// As `repack`, for a structure whose data may lie elsewhere. The source is the model whose files
/// the output may point into, and must not harm: the structure itself, or the one that it was made
/// from. In the second case, data that cannot stay where it is goes into the output.
Result<void> write_model(const Model& structure, Supplies supplies, const Document& source,
                         const std::filesystem::path& output, RepackOptions options,
                         const Model* cut_from = nullptr);

}  // namespace onnxmap::write
