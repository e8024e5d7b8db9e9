#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "onnxmap/byte_source.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::io {

/// Turns reads that come one by one into few batches, for a source whose calls are slow. A read of
/// an announced range brings those announced after it too. It serves one thread at a time, and the
/// others read past it, so none ever waits here.
class ReadAhead {
 public:
  using Fetch = std::function<Result<void>(std::span<const ReadRequest>)>;

  void announce(std::uint64_t offset, std::uint64_t length);
  Result<void> read(ReadRequest request, const Fetch& fetch);

 private:
  struct Stretch {
    std::uint64_t begin;
    std::uint64_t end;
  };

  /// Gives what is still to be read.
  ReadRequest take_held(ReadRequest request);
  Result<void> read_with_the_next(const ReadRequest& request, const Fetch& fetch);

  std::mutex busy_;
  std::deque<Stretch> announced_;
  /// In the order of announcement. They point into the buffer.
  std::deque<ReadRequest> held_;
  std::vector<std::byte> buffer_;
};

}  // namespace onnxmap::io
