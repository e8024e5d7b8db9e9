#pragma once

#include <cstddef>
#include <optional>
#include <utility>

#include "onnxmap/result.hpp"

namespace onnxmap::io {

/// Counts as one of the process's mapped data files while it lives. The kernel limits mappings, and
/// the host's allocator draws on the same limit.
class MappingTicket {
 public:
  /// Fails if `cap` tickets exist already. The default is half of the kernel's limit.
  static Result<MappingTicket> take(std::optional<std::size_t> cap);

  MappingTicket() noexcept = default;
  MappingTicket(MappingTicket&& other) noexcept : held_(std::exchange(other.held_, false)) {}
  MappingTicket& operator=(MappingTicket&& other) noexcept {
    std::swap(held_, other.held_);
    return *this;
  }
  ~MappingTicket();

 private:
  bool held_ = false;
};

}  // namespace onnxmap::io
