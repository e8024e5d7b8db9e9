#pragma once

#include <span>
#include <string>

#include "extract/whole_tensor.hpp"
#include "onnxmap/extract.hpp"
#include "onnxmap/result.hpp"
#include "write/plan.hpp"

namespace onnxmap::extraction {

/// Why the format cannot hold the tensor, or nothing.
std::string objection_to(const Weight& tensor, ExtractFormat format);

/// The whole file, for tensors that the format can hold. They may be reordered.
Result<write::Plan> plan_file(std::span<Weight> tensors, ExtractFormat format);

}  // namespace onnxmap::extraction
