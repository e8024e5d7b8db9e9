#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "cli/verb.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/repack.hpp"

// What the verbs that write a model have in common.
namespace onnxmap::cli {

/// FILE and OUT, a verb's own parameters, and then the layouts and changes.
std::vector<Parameter> with_writing_options(const std::vector<Parameter>& own);

using WriteModel = std::function<Result<void>(
    const Model& model, const std::filesystem::path& output, RepackOptions& options)>;
/// Opens the model, and calls `write` with what those parameters say.
Result<Exit> run_writing(const Arguments& arguments, const WriteModel& write);

}  // namespace onnxmap::cli
