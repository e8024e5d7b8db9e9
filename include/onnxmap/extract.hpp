#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"

// Tensors in other formats, from the target onnxmap::tools.
namespace onnxmap {

enum class ExtractFormat : std::uint8_t {
  safetensors,  ///< Integers of 2 and 4 bits go packed, as a list of UINT8.
  npy,          ///< One tensor, of a type that NumPy has.
  bin,          ///< One tensor's elements in `raw_data` layout, and nothing else.
};

/// Whether a name is the glob itself, or matches it as in a shell, except that `*` also matches
/// `/`.
ONNXMAP_API bool matches_glob(std::string_view name, std::string_view glob);

struct ExtractOptions {
  /// By default, what the output's extension says.
  std::optional<ExtractFormat> format{};
  /// Told of each chosen tensor that the format cannot hold, which is then left out. Without it,
  /// such a tensor fails the call.
  std::function<void(const Error& reason)> on_skip{};
  Progress progress{};
  /// If there are any, a tensor must fit one of these: its exact field path, or a glob for the name
  /// that the graph knows it by. One that has none, or whose name means another, goes by its path.
  /// A glob for a parameter's name takes what is stored for it; in `npy` and `bin`, its values.
  std::vector<std::string> match{};
  /// Writes `parameters` in place of what is stored: each under all its names, and no constant.
  bool parameters = false;
  /// Told if it has to wait for a lock on the output's folder.
  std::function<void(std::string_view warning)> on_warning{};
};

/// Replaces the file whole, or leaves it as it was. Choosing no tensor is an error. A sparse tensor
/// is written dense, and the chunks of a segmented one are joined. A Constant's value is a
/// tensor in whichever attribute it lies.
ONNXMAP_API Result<void> extract(const Document& document, const std::filesystem::path& output,
                                 const ExtractOptions& options = {});

}  // namespace onnxmap
