#pragma once

#include <cstdint>
#include <string>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/error.hpp"
#include "onnxmap/view.hpp"
#include "views/source.hpp"

// Errors that know their place in a document.
namespace onnxmap::detail {

/// With the view's file, field path and offset.
ONNXMAP_API Error error_at(const View& view, ErrorCode code, std::string reason);

/// What a fault means, as the reason of an error.
ONNXMAP_API std::string explain(wire::Fault fault, const Limits& limits);

/// The reason for a file that holds only zeros from a record at `offset` on.
ONNXMAP_API std::string explain_zero_padding(std::uint64_t offset);

ONNXMAP_API Error no_graph_error(const std::string& file);

ONNXMAP_API Error error_for(const Source& source, Damage damage);

}  // namespace onnxmap::detail
