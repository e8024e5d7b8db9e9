#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "onnxmap/bytes.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap::detail {

/// An input that is read once, by rising offset. Errors have a reason alone.
class ForwardReader {
 public:
  static constexpr std::uint64_t unknown_size = std::numeric_limits<std::uint64_t>::max();

  /// That of a stream is unknown until `at` has met its end.
  std::uint64_t size() const noexcept { return size_; }
  /// The bytes from `offset` on: at least `least` of them, or all that the input has left. They are
  /// valid until the next call.
  virtual Result<Bytes> at(std::uint64_t offset, std::size_t least) = 0;
  /// Tells of bytes that will not be asked for.
  virtual void skip(std::uint64_t offset, std::uint64_t length) = 0;

 protected:
  explicit ForwardReader(std::uint64_t size) noexcept : size_(size) {}
  ~ForwardReader() = default;

  std::uint64_t size_;
};

}  // namespace onnxmap::detail
