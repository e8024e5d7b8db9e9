#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"
#include "write/edits.hpp"
#include "write/plan.hpp"

// Each layout, as edits to a sound model.
namespace onnxmap::write {

Result<void> lay_out_in_model(const Model& model, Edits& edits, std::uint64_t alignment);

/// Gives the content of the data file.
Result<Plan> lay_out_external(const Model& model, Edits& edits, std::string_view location,
                              std::uint64_t alignment);

/// Gives the folder that the locations are relative to: that of `output` if there is one.
Result<std::filesystem::path> lay_out_skeleton(const Model& model, Edits& edits,
                                               const std::optional<std::filesystem::path>& output);

}  // namespace onnxmap::write
