#pragma once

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

ONNXMAP_API Error error_for(const Source& source, Damage damage);

}  // namespace onnxmap::detail
