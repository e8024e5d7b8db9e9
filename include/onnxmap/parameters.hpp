#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/data_type.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/model.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/slice.hpp"
#include "onnxmap/view.hpp"

// A model's weights by the names, shapes and values that its checkpoint has.
namespace onnxmap {

namespace detail {
struct Quantization;
}

enum class ParameterKind : std::uint8_t {
  learned,   ///< A tensor of the checkpoint, or one of which the file says nothing.
  folded,    ///< The exporter computed it, and no checkpoint has it.
  constant,  ///< Part of the graph, such as a shape, a mask or an activation's scale.
};

/// The enumerator's own name, such as "learned".
ONNXMAP_API std::string_view name_of(ParameterKind kind) noexcept;

/// One weight, as it was before it was exported and quantized. Valid while the model lives.
struct ONNXMAP_API Parameter {
  /// The checkpoint's, where the file says it. Otherwise the stored one.
  std::string name{};
  /// The checkpoint's other names for the same values, as of tied weights.
  std::vector<std::string> other_names{};
  std::vector<std::int64_t> dims{};
  /// If it is quantized, the type that it dequantizes to.
  DataType data_type{};
  ParameterKind kind = ParameterKind::learned;
  /// If it is folded: the checkpoint's tensors that went into it, as far as the file says. A
  /// learned one is listed here itself if the graph also reads it as a constant, so that it must
  /// not change.
  std::vector<std::string> folded_from{};

  /// What is stored: the values, then any scales and zero points. Each is a `TensorView`, except
  /// that a sparse weight has one `SparseTensorView`. A segmented weight has its chunks.
  std::vector<View> tensors{};
  /// Axis `i` of the parameter is axis `permutation[i]` of the stored values. If it is empty, the
  /// elements lie in the parameter's own order, perhaps under another shape.
  std::vector<std::size_t> permutation{};
  /// Where the file stores the same parameter again, as a tied matrix is for a second operator.
  std::vector<Parameter> copies{};
  /// The graph looks rows up in it.
  bool is_embedding = false;
  std::shared_ptr<const detail::Quantization> quantization{};

  bool is_quantized() const noexcept { return quantization != nullptr; }
  /// Of what `read` writes. It opens any data file, and holds the shape against the stored data, so
  /// it is safe to allocate this much.
  Result<std::uint64_t> byte_size() const;

  // These write elements of `data_type` in `raw_data` layout, transposed and dequantized. `out`
  // must be exactly as long as the result.

  Result<void> read(std::span<std::byte> out) const { return read({}, out); }
  /// Indices [begin, end) of the first axis.
  Result<void> read_rows(std::int64_t begin, std::int64_t end, std::span<std::byte> out) const {
    const AxisRange rows{0, begin, end};
    return read({&rows, 1}, out);
  }
  /// A box, as for `Slice::of`.
  Result<void> read(std::span<const AxisRange> ranges, std::span<std::byte> out) const;
};

/// Every weight belongs to one, and no two have a name in common. They come in file order. It reads
/// no weight, and opens no data file.
///
///     for (const Parameter& each : *parameters(model)) std::cout << each.name << '\n';
ONNXMAP_API Result<std::vector<Parameter>> parameters(const Model& model);
/// They would outlive it.
void parameters(const Model&& model) = delete;

/// For each of a checkpoint's names, the position of the parameter that has it. Tied names give the
/// same. Either side's names may have a prefix such as `model.` that the other's lack, if that one
/// prefix matches more names than any other does, or none.
ONNXMAP_API std::vector<std::optional<std::size_t>> match_parameters(
    std::span<const Parameter> parameters, std::span<const std::string> names);

}  // namespace onnxmap
