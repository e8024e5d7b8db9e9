#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "load/load_item.hpp"
#include "onnxmap/load.hpp"

namespace onnxmap::detail {

/// No job reads across a multiple of this in its file.
inline constexpr std::size_t load_block_size = std::size_t{4} << 20U;

/// A load, cut into jobs that threads take in order: file by file, and forward through each.
struct LoadPlan {
  /// Bytes of some verbatim runs from `first` on, and where they go.
  struct Piece {
    const TensorRuns* from;
    std::uint64_t first;
    std::span<std::byte> out;
  };

  /// One read that is shared out among its pieces, or else some decoding.
  struct Job {
    std::size_t batch = 0;
    std::uint64_t size = 0;  ///< Of all that it writes.

    /// In the terms of `address_of`.
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::vector<Piece> pieces{};
    /// Its one piece lies in a staging buffer as it does in the file's blocks, so a direct read can
    /// go straight there.
    bool is_aligned = false;

    std::size_t item = 0;
    std::span<std::byte> decoded{};
    /// It goes on from where the job before it stops, and so must wait for that.
    bool continues = false;
  };

  /// One filling of a staging buffer.
  struct Batch {
    std::vector<StagedPart> parts;
    std::size_t jobs_end = 0;  ///< It is full once all jobs before this one have ended.
  };

  std::span<const LoadItem> items;
  std::vector<Job> jobs{};
  std::vector<Batch> batches{};
  std::size_t buffer_count = 1;
  std::uint64_t size = 0;
};

/// Straight to one destination an item. There are no batches. The items must outlive the plan.
LoadPlan plan_direct(std::span<const LoadItem> items,
                     std::span<const std::span<std::byte>> destinations);
/// Through the buffers in turn.
LoadPlan plan_staged(std::span<const LoadItem> items,
                     std::span<const std::span<std::byte>> buffers);

/// Does the jobs on several threads, the caller's among them. Callbacks run on that one alone.
Result<void> run_load(const LoadPlan& plan, const LoadOptions& options,
                      const OnStaged& on_ready = {});

}  // namespace onnxmap::detail
