#pragma once

#include "onnxmap/result.hpp"
#include "onnxmap/rewriter.hpp"
#include "write/edits.hpp"

namespace onnxmap::write {

/// Holds a caller's value to a field's type and range. An error has a reason alone.
Result<NewValue> encode_value(const View& message, const FieldSpec& field, const FieldValue& value);

}  // namespace onnxmap::write
