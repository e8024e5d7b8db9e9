#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/message_type.hpp"
#include "onnxmap/options.hpp"
#include "onnxmap/result.hpp"
#include "ranges/shortened_copy.hpp"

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
  /// How much it gives, apart from what is skipped, before it fails.
  virtual std::uint64_t limit() const noexcept { return unknown_size; }

 protected:
  explicit ForwardReader(std::uint64_t size) noexcept : size_(size) {}
  ~ForwardReader() = default;

  std::uint64_t size_;
};

/// What views read in place of an input that cannot be mapped: all but its large payloads. It is as
/// sound, or as damaged, as the input.
struct Structure {
  /// Each large payload is empty, and a gap.
  ShortenedCopy copy;
  /// By position: what the input has for each head that was changed.
  std::map<std::size_t, std::string> original_heads{};
  /// The input's own first bytes, which tell its format.
  std::vector<std::byte> start{};
};

/// It leaves a stream unfinished after damage in the root message. Errors have a reason alone.
ONNXMAP_API Result<Structure> read_structure(ForwardReader& input, MessageType root,
                                             const Limits& limits);

}  // namespace onnxmap::detail
