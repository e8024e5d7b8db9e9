#pragma once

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

void warn(const RepackOptions& options, std::string_view warning);

}  // namespace onnxmap::write
