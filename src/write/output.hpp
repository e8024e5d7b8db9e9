#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"
#include "write/edits.hpp"
#include "write/plan.hpp"

// Carries out plans. Each call fails if the source has shown damage by the end.
namespace onnxmap::write {

/// Verifies a document that was opened lazily, and fails if any damage is known.
ONNXMAP_API Result<void> require_sound(const Document& document);

Result<void> write_to(const Sink& sink, const Plan& plan, const Document& source,
                      const Progress& progress);
/// `out` is as long as the plan.
Result<void> write_to(std::span<std::byte> out, const Plan& plan, const Document& source,
                      const Progress& progress);
/// The whole document, with its edits.
Result<std::vector<std::byte>> serialize(const Edits& edits);

}  // namespace onnxmap::write
