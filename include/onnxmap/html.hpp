#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"

// A model as a web page, from the target onnxmap::tools.
namespace onnxmap {

struct HtmlOptions {
  /// Reads all weights, and adds each tensor's statistics and histogram.
  bool statistics = false;
  /// Told of each tensor that cannot be read for that. The page names it too, and has the rest.
  std::function<void(const Error& reason)> on_skip{};
  Progress progress{};
  /// Told if it has to wait for a lock on the output's folder.
  std::function<void(std::string_view warning)> on_warning{};
};

/// Writes one page that fetches nothing: the summary, a treemap of bytes by module, and a table of
/// tensors. It replaces the file whole, or leaves it as it was, and never replaces a model.
///
///     Result<void> saved = save_html(model, "model.html", {.statistics = true});
ONNXMAP_API Result<void> save_html(const Model& model, const std::filesystem::path& output,
                                   const HtmlOptions& options = {});

}  // namespace onnxmap
