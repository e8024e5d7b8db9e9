#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <variant>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/progress.hpp"
#include "onnxmap/result.hpp"
#include "onnxmap/segments.hpp"
#include "onnxmap/slice.hpp"
#include "onnxmap/tensor.hpp"

// Many tensors into the caller's memory, as fast as the disk or the cache gives them.
namespace onnxmap {

/// Each gives its elements in `raw_data` layout, however and wherever they are stored.
using Loadable = std::variant<TensorView, Slice, Segments>;

struct LoadRequest {
  Loadable what;
  /// Exactly `byte_size()` long, at any alignment, and apart from every other.
  std::span<std::byte> destination{};
};

/// When to read past the page cache. Where the system refuses that, files are read normally.
enum class DirectIo : std::uint8_t {
  automatic,  ///< For what is not cached, so that a large load leaves the cache as it was.
  never,      ///< Fills the cache, so that the next process to load the model finds it there.
  always,
};

struct LoadOptions {
  /// How many reads may be under way, the calling thread's included. Zero chooses.
  unsigned threads = 0;
  DirectIo direct_io = DirectIo::automatic;
  Progress progress{};
  /// Asked as often as `progress` is told, and while waiting. True ends the call with
  /// `ErrorCode::cancelled`.
  std::function<bool()> cancelled{};
};

/// The requests may come in any order, and from several models. A bad one is refused before
/// anything is written. After any other failure, the destinations hold nothing of use. No thread
/// outlives the call.
///
///     std::vector<std::byte> buffer(*tensor.byte_size());
///     const std::vector<LoadRequest> requests{{tensor, buffer}};
///     Result<void> done = load(requests);
ONNXMAP_API Result<void> load(std::span<const LoadRequest> requests,
                              const LoadOptions& options = {});

/// A stretch of one item: a whole number of elements.
struct StagedPart {
  std::size_t item = 0;      ///< Its position in the list.
  std::uint64_t offset = 0;  ///< Of these bytes in the item.
  Bytes bytes{};             ///< A multiple of 64 bytes into the buffer.
};

struct StagedBuffer {
  /// Keeps the buffer from being filled again until the last copy of the result has gone, which may
  /// be on any thread. Call it in the callback. The load does not wait for that before it ends.
  Owner hold() const noexcept { return in_use.lock(); }

  std::size_t buffer = 0;  ///< Its position in the list.
  std::span<const StagedPart> parts{};
  std::weak_ptr<const void> in_use{};
};

/// Unless it is held, the buffer is filled again once this returns. An error ends the load, which
/// then gives it.
using OnStaged = std::function<Result<void>(const StagedBuffer& ready)>;

/// Loads through a few buffers of at least 256 bytes, such as a GPU's pinned memory. `on_ready`
/// runs on the calling thread for each that is full, while the others are being filled. Items come
/// in the order of their files, and each one's parts in order. An empty item has no part.
ONNXMAP_API Result<void> load_staged(std::span<const Loadable> items,
                                     std::span<const std::span<std::byte>> buffers,
                                     const OnStaged& on_ready, const LoadOptions& options = {});

}  // namespace onnxmap
