#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"

// The same model, laid out anew. To bound resident memory, open it with `release_pages`.
namespace onnxmap {

/// Where tensors' data goes. Tensors under 1 KiB, and those that other readers look for only in the
/// model, never move out of it.
enum class DataLayout : std::uint8_t {
  keep,      ///< Where it is. A data file out of the output's reach is refused, except by `cut`.
  external,  ///< Into one data file, aligned.
  in_model,  ///< Into the model, as aligned `raw_data`.
  skeleton,  ///< Nowhere: the new model points into the files that hold it now.
  /// Left out: the new model has each large tensor's name, type and shape, and cannot be run.
  without_weights,
};

/// The unknown field of a `TensorProto` whose zeros align the `raw_data` that follows them.
inline constexpr std::uint32_t padding_field_number = 2047;

struct RepackOptions {
  DataLayout layout = DataLayout::keep;
  /// For `external`: the data file's name, relative to the output's folder.
  std::filesystem::path data_file{};
  /// A power of two, up to 2 MiB. By default 4096 for `external`, and 64 for `in_model`.
  std::optional<std::uint64_t> align{};
  /// Keys and values that replace, or are added to, the model's `metadata_props`.
  std::vector<std::pair<std::string, std::string>> metadata{};
  /// Writes a model file of 2 GiB or more, which other readers cannot open.
  bool force = false;
  Progress progress{};
  /// Replaces a file even if it is not the output's own, or another model needs it.
  bool overwrite = false;
  /// Spreads the data over files of at most this size: NAME, NAME_1, NAME_2 and so on. A larger
  /// tensor gets one of its own. It turns `keep` into `external`, and an empty `data_file` into the
  /// output's name + "_data".
  std::optional<std::uint64_t> max_data_size{};
  /// Stores tensors of equal type, shape and bytes once. In a new data file they share a place.
  /// With any other layout, the main graph's nodes read the first of equal initializers,
  /// except those of quantizing operators.
  bool deduplicate = false;
  /// Its parameters take the place of those with the same name, transposed and cast as the model
  /// stores them. `open_safetensors` gives such a model. The call fails with `unknown_name` if one
  /// finds no place, or if a weight that was left out of the model is still missing. It fails with
  /// `unsupported` if a place is quantized or folded.
  std::optional<Model> weights{};
  /// Sizes for symbolic dimensions, wherever the model names them, or for axes such as `x[0]`.
  std::map<std::string, std::int64_t> dims{};
  /// For `keep`: new locations, by the old ones, of data files that have been renamed.
  std::map<std::string, std::string> relocate{};
  /// Told of what is written but may not be wanted. Text from the model is already escaped.
  std::function<void(std::string_view warning)> on_warning{};
  /// Swaps in those of `weights` that match, and only warns of the rest.
  bool skip_unmatched = false;
};

/// Whatever stops it, `output` is then the old model with its data, or the new one with its data.
/// `output` may be the model's own file. Without `overwrite`, it replaces only `output` and the
/// data files of the model that is there, and only if no model in their folder or above it needs
/// them. It refuses if the output would not find a data file or a compiled engine.
ONNXMAP_API Result<void> repack(const Model& model, const std::filesystem::path& output,
                                const RepackOptions& options = {});

/// A serialized model whose large tensors point into the files of another.
struct Skeleton {
  std::vector<std::byte> bytes{};
  /// What its locations are relative to: absolute, with no link in it.
  std::filesystem::path folder{};
};

/// The model and its data must lie in files with paths. Packed integers, which cannot be pointed
/// at, are copied. Fails with `changed` if a file was replaced since it was opened. The skeleton is
/// right only while the files stay as they are, so make it just before it is used.
ONNXMAP_API Result<Skeleton> make_skeleton(const Model& model);

}  // namespace onnxmap
