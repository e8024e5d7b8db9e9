#pragma once

#include <string_view>

#include "onnxmap/message_type.hpp"

namespace onnxmap::python {

/// Raises `ValueError` if the schema has no such message.
MessageType message_type_named(std::string_view name);

}  // namespace onnxmap::python
