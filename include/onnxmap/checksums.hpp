#pragma once

#include <vector>

#include "onnxmap/check.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"

// The checksums of data files, from the target onnxmap::tools.
namespace onnxmap {

/// What `check` leaves out because it must read whole data files: a finding for each `checksum`
/// entry that is not its file's SHA-1. Each file is read once, with bounded resident memory.
ONNXMAP_API std::vector<Finding> check_checksums(const Document& document);

}  // namespace onnxmap
