#pragma once

#include <algorithm>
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
  /// Bytes of a verbatim strand from `first` on, and where they go.
  struct Piece {
    const Strand* strand;
    std::uint64_t first;
    std::span<std::byte> out;
  };

  /// One read that is shared out among some pieces, or else some decoding.
  struct Job {
    bool decodes() const noexcept { return !decoded.empty(); }

    std::size_t batch = 0;
    std::uint64_t size = 0;  ///< Of all that it writes.

    /// In the terms of `address_of`.
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::size_t first_piece = 0;
    std::size_t piece_count = 0;

    std::size_t item = 0;
    std::span<std::byte> decoded{};
    /// It goes on from where the job before it stops, and so must wait for that.
    bool continues = false;
  };

  /// One filling of a staging buffer.
  struct Batch {
    std::vector<StagedPart> parts;
    std::size_t jobs = 0;
  };

  /// Straight to one destination an item. There are no batches. The items must outlive the plan.
  static LoadPlan direct(std::span<const LoadItem> items,
                         std::span<const std::span<std::byte>> destinations);
  /// Through the buffers in turn.
  static LoadPlan staged(std::span<const LoadItem> items,
                         std::span<const std::span<std::byte>> buffers);

  std::span<const Piece> pieces_of(const Job& job) const noexcept {
    return std::span(pieces).subspan(job.first_piece, job.piece_count);
  }

  std::vector<Job> jobs;
  std::vector<Piece> pieces;
  std::vector<Batch> batches;
  std::uint64_t size = 0;
};

/// Where that byte of a verbatim strand lies: in its region if it is in place, and else in its
/// file.
std::uint64_t address_of(const Strand& strand, std::uint64_t byte) noexcept;

/// Calls `take(address, out)` for each stretch of the piece that lies together.
template <class Take>
void for_each_stretch(const LoadPlan::Piece& piece, Take take) {
  const std::uint64_t run_size = piece.strand->run_size();
  for (std::size_t done = 0; done < piece.out.size();) {
    const std::uint64_t byte = piece.first + done;
    const auto size = static_cast<std::size_t>(
        std::min<std::uint64_t>(run_size - byte % run_size, piece.out.size() - done));
    take(address_of(*piece.strand, byte), piece.out.subspan(done, size));
    done += size;
  }
}

}  // namespace onnxmap::detail
