#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/document.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"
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

struct PlannedFile {
  std::filesystem::path path;
  const Plan* plan;
};

/// Writes and flushes every file, and only then puts each in place, in order. Refuses to replace a
/// data file of the source.
ONNXMAP_API Result<void> save_files(std::span<const PlannedFile> files, const Document& source,
                                    const Progress& progress);

}  // namespace onnxmap::write
