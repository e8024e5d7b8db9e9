#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "onnxmap/detail/cpp20.hpp"

namespace onnxmap {

/// Bounds on what a small file can demand. Past one comes `ErrorCode::limit_exceeded`.
struct Limits {
  /// Levels of messages below the root, at most 1000. A subgraph takes three.
  std::uint32_t max_nesting = 100;
  /// Data files mapped at once by the whole process. By default, half of `vm.max_map_count`.
  std::optional<std::size_t> max_mappings{};
  /// The size of a sparse tensor's dense form, or of all those that one call takes.
  std::uint64_t max_dense_bytes = std::uint64_t{4} << 30U;
  /// What is held of a model that is read by ranges: all but its large payloads.
  std::uint64_t max_structure_bytes = std::uint64_t{1} << 30U;
};

}  // namespace onnxmap
