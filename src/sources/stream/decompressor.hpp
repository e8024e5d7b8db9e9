#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "onnxmap/bytes.hpp"
#include "onnxmap/result.hpp"
#include "views/signatures.hpp"

namespace onnxmap::stream {

using detail::Compression;

/// Expands a compressed stream of one or more members. An error has a reason alone.
class Decompressor {
 public:
  /// Null for `Compression::none`.
  static Result<std::unique_ptr<Decompressor>> make(Compression compression);
  virtual ~Decompressor() = default;

  /// Takes from the front of `in`, and gives the part of `out` that it filled. If that is all of
  /// `out`, more may be waiting, even with no more input.
  virtual Result<Bytes> expand(Bytes& in, std::span<std::byte> out) = 0;
  /// Fails unless the input ended with a member. Needs nothing to be waiting.
  virtual Result<void> finish() = 0;
};

}  // namespace onnxmap::stream
