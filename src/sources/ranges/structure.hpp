#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "onnxmap/detail/api.hpp"
#include "onnxmap/message_type.hpp"
#include "onnxmap/options.hpp"
#include "onnxmap/result.hpp"
#include "ranges/forward_reader.hpp"
#include "ranges/shortened_copy.hpp"

namespace onnxmap::detail {

/// What views read in place of an input that cannot be mapped: all but its large payloads. It is as
/// sound, or as damaged, as the input.
struct Structure {
  /// Each large payload is empty, and a gap.
  ShortenedCopy copy;
  /// By position: what the input has for each head that was changed.
  std::map<std::size_t, std::string> original_heads;
  /// The input's own first bytes, which tell its format.
  std::vector<std::byte> start;
};

/// It leaves a stream unfinished after damage in the root message. Errors have a reason alone.
ONNXMAP_API Result<Structure> read_structure(ForwardReader& input, MessageType root,
                                             const Limits& limits);

}  // namespace onnxmap::detail
