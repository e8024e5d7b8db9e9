#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/node.hpp"
#include "views/constants.hpp"

// Weights that a model has, but in no tensor.
namespace onnxmap::detail {

/// The location of the compiled engine that one of ONNX Runtime's EPContext nodes loads from a
/// file.
ONNXMAP_API std::optional<std::string_view> engine_file_of(const NodeView& node);

/// The length of a Constant's `value_floats` or `value_ints`. Zero for any other node.
ONNXMAP_API std::uint64_t constant_list_size(const NodeView& node) noexcept;

}  // namespace onnxmap::detail
