#pragma once

#include <filesystem>
#include <string_view>

#include "onnxmap/model.hpp"
#include "onnxmap/repack.hpp"
#include "onnxmap/result.hpp"
#include "write/edits.hpp"

// What the options of `repack` change in a model, whatever its layout.
namespace onnxmap::write {

void set_metadata(const Model& model, Edits& edits, const RepackOptions& options);
/// Fails if a name is that of no dimension.
Result<void> set_dims(const Model& model, Edits& edits, const RepackOptions& options);

/// Names each compiled engine whose file is not beside the output.
void warn_of_engine_files(const Model& model, const std::filesystem::path& output,
                          const RepackOptions& options);
void warn(const RepackOptions& options, std::string_view warning);

}  // namespace onnxmap::write
