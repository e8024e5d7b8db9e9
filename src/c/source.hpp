#pragma once

#include <memory>

#include "onnxmap/byte_source.hpp"
#include "onnxmap/onnxmap.h"

namespace onnxmap::c {

/// Takes over the duty to release, even where it fails or throws.
Result<std::shared_ptr<ByteSource>> adopt_source(const onnxmap_byte_source& source);

}  // namespace onnxmap::c
