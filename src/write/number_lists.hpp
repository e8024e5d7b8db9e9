#pragma once

#include <string>

#include "onnxmap/reflection.hpp"
#include "write/edits.hpp"

namespace onnxmap::write {

/// The records of a list of numbers, with its insertions and replacements but not what is added
/// after it. They are packed if the schema says so.
std::string edited_numbers(const MessageView& message, const FieldSpec& list,
                           const FieldEdit& edit);

}  // namespace onnxmap::write
