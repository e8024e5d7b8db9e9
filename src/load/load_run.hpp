#pragma once

#include <cstddef>
#include <span>

#include "load/load_plan.hpp"
#include "onnxmap/load.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::detail {

/// What to do with a plan's batches, if it has any.
struct Staging {
  std::size_t buffer_count = 1;
  const OnStaged* on_ready = nullptr;
};

/// Does the jobs on several threads, the caller's among them. Callbacks run on that one alone.
Result<void> run_load(const LoadPlan& plan, std::span<const LoadItem> items, Staging staging,
                      const LoadOptions& options);

}  // namespace onnxmap::detail
