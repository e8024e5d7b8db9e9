#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "onnxmap/result.hpp"
#include "onnxmap/segments.hpp"
#include "onnxmap/slice.hpp"
#include "onnxmap/tensor.hpp"
#include "tensor/element_cursor.hpp"
#include "tensor/place.hpp"

// A tensor, a slice or a set of segments, in one form: runs of elements, and where they lie.
namespace onnxmap::detail {

/// What one stored tensor gives to an item.
struct TensorRuns {
  TensorRuns(const TensorView& of, const Place& at, RunPattern taken);

  // These are for a verbatim item. A `byte` counts through the runs, laid end to end.

  std::uint64_t run_size() const noexcept {
    return (runs.length * place.layout.spec->bits + 7) / 8;
  }
  std::uint64_t left_of_run(std::uint64_t byte) const noexcept {
    return run_size() - byte % run_size();
  }
  std::uint64_t address_of(std::uint64_t byte) const noexcept {
    return address + runs.start(byte / run_size()) * place.layout.spec->bits / 8 +
           byte % run_size();
  }

  TensorView tensor;
  Place place;
  RunPattern runs;
  /// What addresses count in: the tensor's region if it is in place, and else its file.
  const void* holder;
  std::uint64_t address;  ///< Of the tensor's first element.
};

struct LoadItem {
  std::vector<TensorRuns> parts;  ///< In the order of the result, and never empty.
  std::uint64_t size = 0;         ///< Of the result, in bytes.
  /// The result is stretches of files, with nothing to decode and no bits to shift.
  bool is_verbatim = true;
};

/// These open data files, and check all that needs no decoding.
Result<LoadItem> load_item_of(const TensorView& tensor);
Result<LoadItem> load_item_of(const Slice& slice);
Result<LoadItem> load_item_of(const Segments& segments);

/// Gives any item's result in order, a stretch at a time. The item must outlive it.
class ItemReader {
 public:
  explicit ItemReader(const LoadItem& item) noexcept : item_(&item) {}

  /// `out` is a multiple of `whole_elements` long, unless it reaches the end.
  Result<void> fill(std::span<std::byte> out);

 private:
  const LoadItem* item_;
  std::size_t part_ = 0;
  std::uint64_t given_of_part_ = 0;  ///< In elements.
  std::optional<ElementCursor> cursor_;
};

}  // namespace onnxmap::detail
