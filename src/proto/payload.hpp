#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "onnxmap/bytes.hpp"
#include "onnxmap/proto/detail/storage.hpp"
#include "proto/block.hpp"

namespace onnxmap::proto::detail {

/// Numbers back to back, as a file has them. Raw bytes are numbers of width 1.
struct Run {
  /// Writes `count` numbers in the machine's own form.
  void decode(void* out) const noexcept;

  Bytes bytes;
  std::size_t count = 0;
  std::size_t width = 1;
  bool is_varints = false;
};

/// All of a payload. Its `elements` are the run's own bytes if those will do, or else from
/// `allocate`.
struct SharedRun : Payload {
  /// The result has one share.
  static SharedRun* make(const Run& run, std::shared_ptr<const InputOwner> owner);
  static SharedRun& of(Payload* payload) noexcept { return *static_cast<SharedRun*>(payload); }

  SharedRun* share() noexcept {
    shares.fetch_add(1, std::memory_order_relaxed);
    return this;
  }
  bool suits(std::size_t alignment) const noexcept {
    return !aligns || reinterpret_cast<std::uintptr_t>(run.bytes.data()) % alignment == 0;
  }
  /// Writes the first `count` elements.
  void copy_to(void* out, std::size_t count);
  /// Gives away the decoded elements, if there are any and no one else can see them.
  void* surrender_elements() noexcept;

  Run run;
  std::shared_ptr<const InputOwner> owner;
  bool aligns = true;
  std::atomic<std::size_t> shares{1};
};

bool weights_are_aligned() noexcept;
/// What a pointer to elements of this `data_type` must be a multiple of.
std::size_t alignment_of(std::int32_t data_type) noexcept;

}  // namespace onnxmap::proto::detail
